/* The generator is a grammar of templates. In one, `%` and a letter stands for:
 *
 *   e an expression    i an index, mostly regular    c a condition    u a uniform expression
 *   v a variable       k a small number              b a block        B a block with barriers
 *   L a loop's block   n this statement's number     % itself */
#include "generator.h"

#include "tests/support/random.h"

#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define ONE_OF(generator, table) (table)[random_below(&(generator)->random, COUNT_OF(table))]

/* Long templates are split over lines. NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const uniform_leaves[] = {"m",    "%k",       "(m + %k)", "(in[%k] & 7)",
                                             "turn", "(n / 200)"};
static const char *const leaves[] = {"%v", "%v", "%v", "%u", "x", "y", "g", "%i", "0x9E3779B9u"};
static const char *const group_leaves[] = {"l", "(uint)get_local_id(0)", "(uint)get_local_id(1)",
                                           "(uint)get_group_id(0)"};

static const char *const indices[] = {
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
};

static const char *const expressions[] = {
    "(%e + %e)",
    "(%e - %e)",
    "(%e * %e)",
    "(%e ^ %e)",
    "(%e & %e)",
    "(%e | %e)",
    "(%e << %e)",
    "(%e >> %e)",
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
};

static const char *const conditions[] = {
    "(%e & 1)",   "(%e < %e)",  "(%i < %u * 7)",  "((int)%i >= (int)%u)",
    "(%i == %u)", "(%u < 3)",   "(%c && %c)",     "(%c || %c)",
    "(y < %u)",   "(f > 0.5f)", "(%e %% 5 != 0)",
};

static const char *const simple_statements[] = {
    "%v = %e;",
    "%v += %e;",
    "%v ^= %e;",
    "own[%e & 7] = %e;",
    "own[%u & 7] += %e;",
    "((uchar *)own)[%e & 31] = %e;",
    "quad = quad.wxyz * 3 + %e;",
    "f = mad(f, 0.25f, (%e & 255) / 300.0f);",
    "f = sqrt(fabs(f)) * 0.5f + exp(-fabs(f)) * 0.25f;",
    "mine[g] += %e;",
    "mine[items + (items - 1 - g)] ^= %e;",
    "mine[2 * items + 2 * g + (%u & 1)] = %e;",
    "vstore3((uint3)(%e, %e, a), g, mine + 4 * items);",
    "vstore4(quad + %e, g, mine + 7 * items);",
    "((global uchar *)(mine + 11 * items))[g] = %e;",
    "((global ushort *)(mine + 12 * items))[g] += %e;",
    "vstore2((uint2)(%e, b), (g + 3) %% items, mine + 13 * items);",
    "atomic_add(&out[%u & 1], %e);",
    "atomic_max(&out[2], %e);",
    "for (uint k = %e, p = 0, q; (q = atomic_cmpxchg(out + 3, p, p + k)) != p;) p = q;",
    "atomic_xor(&out[4 + (%e & 3)], %e);",
};

static const char *const compound_statements[] = {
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
};

static const char *const loop_statements[] = {"if (%c) break;", "if (%c) continue;"};

static const char *const barrier_statements[] = {
    "shared[l] = %e; barrier(CLK_LOCAL_MEM_FENCE); %v += shared[(l + %u) %% size]; "
    "barrier(CLK_LOCAL_MEM_FENCE);",
    "shared[l] = %e; barrier(CLK_LOCAL_MEM_FENCE); if (l < size / 2) shared[l] += shared[size - 1 "
    "- l]; "
    "barrier(CLK_LOCAL_MEM_FENCE); %v ^= shared[%e %% size]; barrier(CLK_LOCAL_MEM_FENCE);",
    "if (l == 0) shared[0] = 0; barrier(CLK_LOCAL_MEM_FENCE); if (%c) atomic_add(shared, %e); "
    "barrier(CLK_LOCAL_MEM_FENCE); %v += shared[0]; barrier(CLK_LOCAL_MEM_FENCE);",
    "for (uint turn = 0, at%n = x; turn < (m & 3); turn++, at%n += m) { %v += LOAD(uint, at%n); %B "
    "}",
    "if (%u & 1) %B else %b",
    "if (l < size + in[0] %% 2) %B",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static const char prelude[] =
    "#define LOAD(type, index) ({ uint at = index; \\\n"
    "    at < n * 4 / sizeof(type) ? ((global const type *)in)[at] : (type)7; })\n"
    "constant uint table[8] = {3, 1, 4, 1, 5, 9, 2, 6};\n"
    "uint sum(uint4 v) { return v.x + v.y * 3 + (v.z ^ v.w); }\n"
    "uint pick(uint x, uint *p, uint *q) { return *(x & 1 ? p : q); }\n"
    "uint triple(global const uint *in, uint i) { return i < 333 ? sum(vload3(i, in + 1).xyzx) : "
    "1; }\n"
    "kernel void run(global uint *out, global const uint *in, uint n, uint m) {\n"
    "uint x = get_global_id(0), y = get_global_id(1), turn = 0;\n"
    "uint items = get_global_size(0) * get_global_size(1) * get_global_size(2);\n"
    "uint g = (get_global_id(2) * get_global_size(1) + y) * get_global_size(0) + x - "
    "get_global_offset(0);\n"
    "global uint *mine = out + 8;\n"
    "uint a = x, b = in[g % n], c = m, d = 5, own[8] = {1, 2, 3};\n"
    "uint4 quad = (uint4)(a, b, 2, 3);\n"
    "float f = (b & 255) / 256.0f;\n";

static const char group_prelude[] =
    "local uint shared[256];\n"
    "uint size = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
    "uint l = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + "
    "get_local_id(0);\n";

static const char ending[] = "vstore4((uint4)(a, b, c, d), g, mine + 15 * items);\n"
                             "mine[19 * items + g] = sum(quad) + own[a & 7];\n"
                             "mine[20 * items + g] = as_uint(f);\n}\n";

struct generator {
    uint64_t random;
    FILE *output;
    bool has_groups, has_barriers;
    unsigned statements; /* so far */
};

/* How much may still be nested. */
struct depth {
    int statements, expressions;
};

static void expand(struct generator *generator, const char *text, struct depth depth,
                   unsigned number);

static bool chance(struct generator *generator, unsigned percent)
{
    return random_below(&generator->random, 100) < percent;
}

static const char *choose_statement(struct generator *generator, char kind, struct depth depth)
{
    if (kind == 'B' && chance(generator, 50))
        return barrier_statements[random_below(
            &generator->random, depth.statements > 0 ? COUNT_OF(barrier_statements) : 3)];
    if (kind == 'L' && chance(generator, 30))
        return ONE_OF(generator, loop_statements);
    if (!generator->has_barriers && chance(generator, 3))
        return "if (%c) return;";
    if (depth.statements > 0 && chance(generator, 45))
        return ONE_OF(generator, compound_statements);
    return ONE_OF(generator, simple_statements);
}

static void write_block(struct generator *generator, char kind, struct depth depth, unsigned count)
{
    fputs("{\n", generator->output);
    for (unsigned i = 0; i < count; i++) {
        expand(generator, choose_statement(generator, kind, depth),
               (struct depth){depth.statements - 1, 2}, ++generator->statements);
        fputc('\n', generator->output);
    }
    fputs("}", generator->output);
}

static const char *choose_expression(struct generator *generator, char kind, bool may_nest)
{
    static const char *const variables[] = {"a", "b", "c", "d"};
    static const char *const numbers[] = {"0u", "1u", "2u", "3u", "4u", "5u", "8u", "17u"};
    switch (kind) {
    case 'v':
        return ONE_OF(generator, variables);
    case 'k':
        return ONE_OF(generator, numbers);
    case 'u':
        return ONE_OF(generator, uniform_leaves);
    case 'c':
        return may_nest ? ONE_OF(generator, conditions) : "(%v & 2)";
    case 'i':
        if (may_nest && chance(generator, 75))
            return ONE_OF(generator, indices);
        return generator->has_groups && chance(generator, 30)
                   ? ONE_OF(generator, group_leaves)
                   : indices[random_below(&generator->random, 3)];
    default:
        return may_nest && chance(generator, 75) ? ONE_OF(generator, expressions)
                                                 : ONE_OF(generator, leaves);
    }
}

static void expand(struct generator *generator, const char *text, struct depth depth,
                   unsigned number)
{
    for (; *text; text++) {
        bool is_plain = *text != '%' || text[1] == '%';
        text += *text == '%';
        if (is_plain) {
            fputc(*text, generator->output);
        } else if (*text == 'n') {
            fprintf(generator->output, "%u", number);
        } else if (*text == 'b' || *text == 'B' || *text == 'L') {
            write_block(generator, *text, depth, 1 + (unsigned)random_below(&generator->random, 2));
        } else {
            /* An index does not use up depth, since it is the indices that have shapes. */
            int left = depth.expressions - (*text != 'i' || chance(generator, 60));
            fputs(*text == 'e' ? "(uint)" : "", generator->output);
            expand(generator,
                   choose_expression(generator, *text, depth.expressions > -(*text == 'i')),
                   (struct depth){0, left}, number);
        }
    }
}

static void choose_range(struct generator *generator, struct random_kernel *kernel)
{
    static const size_t local_sizes[][3] = {
        {64, 1, 1}, {128, 1, 1}, {32, 1, 1}, {71, 1, 1}, {48, 1, 1},
        {5, 1, 1},  {16, 8, 1},  {8, 8, 1},  {32, 4, 1}, {4, 4, 2},
        {1, 40, 1}, {3, 5, 2},   {20, 3, 1}, {2, 32, 1}, {16, 2, 2},
    };
    const size_t *local_size = ONE_OF(generator, local_sizes);
    kernel->dimensions = local_size[2] > 1 ? 3 : local_size[1] > 1 ? 2 : 1;
    for (unsigned d = 0; d < 3; d++) {
        kernel->local_size[d] = local_size[d];
        kernel->global_size[d] =
            local_size[d] *
            (d < kernel->dimensions ? 1 + random_below(&generator->random, d ? 2 : 5) : 1);
    }
    kernel->offset[0] = chance(generator, 30) ? random_below(&generator->random, 20) : 0;
    kernel->m = (uint32_t)random_below(&generator->random, 8);
}

struct random_kernel generate_kernel(uint64_t seed)
{
    struct random_kernel kernel = {0};
    size_t length;
    struct generator generator = {.random = seed,
                                  .output = open_memstream(&kernel.source, &length)};
    generator.has_groups = chance(&generator, 60);
    generator.has_barriers = generator.has_groups && chance(&generator, 70);
    choose_range(&generator, &kernel);
    fputs(prelude, generator.output);
    if (generator.has_groups)
        fputs(group_prelude, generator.output);
    write_block(&generator, generator.has_barriers ? 'B' : 'b', (struct depth){3, 0},
                2 + (unsigned)random_below(&generator.random, 4));
    fputs(ending, generator.output);
    fclose(generator.output);
    return kernel;
}
