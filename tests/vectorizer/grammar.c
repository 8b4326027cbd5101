/* The templates that every random kernel draws on: integers, memory and control flow. */
#include "grammar.h"

#include <stddef.h>

/* Long templates are split over lines. NOLINTBEGIN(bugprone-suspicious-missing-comma) */
const char *const uniform_leaves[] = {"m",    "%k",        "(m + %k)", "(in[%k] & 7)",
                                      "turn", "(n / 200)", NULL};
const char *const leaves[] = {"%v", "%v", "%v", "%u", "x", "y", "g", "%i", "0x9E3779B9u", NULL};
const char *const group_leaves[] = {"l", "(uint)get_local_id(0)", "(uint)get_local_id(1)",
                                    "(uint)get_group_id(0)", NULL};

const char *const indices[] = {
    "x",
    "g",
    "(y * 37 + x)",
    "(%i + %u)",
    "(%i - %k)",
    "(%i * %k)",
    "(%i * 2 + 1)",
    "(%i * 4)",
    "(n - 1 - %i)",
    "(%i / (%u + 1))",
    "(%i %% (%u * 9 + 1))",
    "(%i >> 5)",
    "(%i & 63)",
    "(%i & (%u * 8 - 1))",
    "(%i ^ (%u * 16))",
    "(%i | 64)",
    "(%i ^ 127)",
    "(uint)(uchar)(%i + 200)",
    "(uint)((int)%i / 3)",
    "(uint)((int)%i %% (int)(%u + 40))",
    "(uint)(char)%i",
    "(uint)clamp((int)(%i - 5), 0, (int)n - 900)",
    "min(%i, %u * 11)",
    "(%i > 3 ? %i : 0)",
    "(x == 7 ? 0 : x + 1)",
    "(%v & 511)",
    NULL,
};

const char *const expressions[] = {
    "(%e + %e)",
    "(%e - %e)",
    "(%e * %e)",
    "(%e ^ %e)",
    "(%e & %e)",
    "(%e | %e)",
    "(%e << SHIFT(%e))",
    "(%e >> SHIFT(%e))",
    "(%e / (%e | 1))",
    "(%e %% (%u + 1))",
    "(uint)((int)%e / (int)(%e %% 9 + 1))",
    "(uint)((short)%e %% (short)(%e | 2))",
    "(uint)((ulong)%e * %e >> 17)",
    "(uint)(((ulong)%e << 9) / (%e | 1))",
    "(%c ? %e : %e)",
    "min(%e, %e)",
    "rotate(%e, %e)",
    "mul_hi(%e, %e)",
    "popcount(%e)",
    "add_sat(%e, %e)",
    "own[%e & 7]",
    "own[%u & 7]",
    "pick(%e, &%v, &a)",
    "as_uchar4(%e).z",
    "quad.y",
    "(uint)(fabs(f) * 10)",
    "LOAD(uint, %i)",
    "LOAD(uint, %i)",
    "LOAD(uint, %e & 1023)",
    "LOAD(uchar, %i)",
    "LOAD(ushort, %i)",
    "(uint)(LOAD(ulong, %i) >> 13)",
    "in[%i %% n]",
    "in[min(%i, n - 1)]",
    "LOAD(uint2, %i).y",
    "sum(LOAD(uint4, %i))",
    "sum(convert_uint4(LOAD(uchar4, %i)))",
    "triple(in, %i)",
    "table[%i & 7]",
    NULL,
};

const char *const conditions[] = {
    "(%e & 1)",   "(%e < %e)",  "(%i < %u * 7)",  "((int)%i >= (int)%u)",
    "(%i == %u)", "(%u < 3)",   "(%c && %c)",     "(%c || %c)",
    "(y < %u)",   "(f > 0.5f)", "(%e %% 5 != 0)", NULL,
};

const char *const simple_statements[] = {
    "%v = %e;",
    "%v += %e;",
    "%v ^= %e;",
    "own[%e & 7] = %e;",
    "own[%u & 7] += %e;",
    "((uchar *)own)[%e & 31] = %e;",
    "quad = quad.wxyz * 3 + %e;",
    "f = fma(f, 0.25f, (%e & 255) / 300.0f);",
    "f = sqrt(fabs(f)) * 0.5f + 0.125f;",
    "mine[g] += %e;",
    "mine[items + (items - 1 - g)] ^= %e;",
    "mine[2 * items + 2 * g + (%u & 1)] = %e;",
    "vstore3(VECTOR(uint3, %e, %e, a), g, mine + 4 * items);",
    "vstore4(quad + %e, g, mine + 7 * items);",
    "vstore4(LOAD(uint4, %i) * %e + LOAD(uint4, g), g, mine + 7 * items);",
    "{ uint2 s = LOAD(uint2, %i); for (uint k = 0; k < %u; k++) s = s * VECTOR(uint2, 3, m) + "
    "LOAD(uint2, g + k); vstore2(s, (g + 3) %% items, mine + 13 * items); }",
    "((global uchar *)(mine + 11 * items))[g] = %e;",
    "((global ushort *)(mine + 12 * items))[g] += %e;",
    "vstore2(VECTOR(uint2, %e, b), (g + 3) %% items, mine + 13 * items);",
    "atomic_add(&out[%u & 1], %e);",
    "atomic_max(&out[2], %e);",
    "for (uint k = %e, p = 0, q; (q = atomic_cmpxchg(out + 3, p, p + k)) != p;) p = q;",
    "atomic_xor(&out[4 + (%e & 3)], %e);",
    NULL,
};

const char *const compound_statements[] = {
    "if (%c) %b",
    "if (%c) %b else %b",
    "if (%u & 1) %b else %b",
    "for (uint turn%n = 0, turn = 0; turn%n < (%u & 3); turn = ++turn%n) %L",
    "for (uint k%n = %e & 3; k%n < 4; k%n++) { %v += k%n; %L }",
    "for (uint k%n = g; k%n < 150; k%n += 61) { %v += LOAD(uint, k%n); %L }",
    "{ uint k%n = 0; do %L while (++k%n < 3 && %c); %v += k%n; }",
    "{ global const uint *p%n = in + (%i & 255); while (*p%n %% 3 && p%n < in + 260) p%n++; %v ^= "
    "*p%n; }",
    "switch (%e & 3) { case 0: %b case 1: %b break; case 3: %b }",
    "{ if (%c) goto past%n; for (uint k%n = 0; k%n < 3; k%n++) { %b if (%c) goto past%n; } %b "
    "past%n:; }",
    "{ uint k%n = 0; if (%c) goto middle%n; do { %b middle%n: %b } while (++k%n < 3); }",
    "%g",
    NULL,
};

const char *const loop_statements[] = {"if (%c) break;", "if (%c) continue;", NULL};

const char *const barrier_statements[] = {
    "shared[l] = %e; barrier(CLK_LOCAL_MEM_FENCE); %v += shared[(l + %u) %% size]; "
    "barrier(CLK_LOCAL_MEM_FENCE);",
    "shared[l] = %e; barrier(CLK_LOCAL_MEM_FENCE); if (l < size / 2) shared[l] += shared[size - 1 "
    "- l]; "
    "barrier(CLK_LOCAL_MEM_FENCE); %v ^= shared[%e %% size]; barrier(CLK_LOCAL_MEM_FENCE);",
    "if (l == 0) shared[0] = 0; barrier(CLK_LOCAL_MEM_FENCE); if (%c) atomic_add(shared, %e); "
    "barrier(CLK_LOCAL_MEM_FENCE); %v += shared[0]; barrier(CLK_LOCAL_MEM_FENCE);",
    NULL,
};

const char *const convergent_statements[] = {
    "for (uint turn = 0, at%n = x; turn < (m & 3); turn++, at%n += m) { %v += LOAD(uint, at%n); %B "
    "}",
    "if (%u & 1) %B else %b",
    "if (l < size + in[0] %% 2) %B",
    "%G",
    NULL,
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */
