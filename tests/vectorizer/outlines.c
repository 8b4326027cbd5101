/* The templates of kernels whose lanes are not simply their work-items, or whose values are laid
 * out in a special way. Among their statements are those that must stop the vectorizer. */
#include "grammar.h"

/* Long templates are split over lines. NOLINTBEGIN(bugprone-suspicious-missing-comma) */

/* Round `j` may write `row` from `first` up to `end`. */
const char *const round_statements[] = {
    "row[j] += %e;",
    "row[j] = %e;",
    "row[j] ^= %e + %e;",
    "row[end - 1 - (j - first)] += %e;",
    "if (j + 1 < end) row[j + 1] ^= %e;",
    "row[first] += %e;",
    "a = %e;",
    "a += %e;",
    "d ^= %e;",
    "for (uint k = 0; k < (%e & 3); k++) a = a * 3 + in[k + (j & 255)];",
    "for (uint k = 0; k < 20; k++) d += in[k + (j & 255)] * in[k];",
    "if (%c) continue;",
    "CARRY(total += (%e & 1023) * 0.37f);",
    "CARRY(total = fma(total, 0.5f, (float)(%e & 255)));",
    "CARRY(other = other * 0.25f - (%e & 7));",
    "CARRY(count += %e);",
    "CARRY(count = min(count + 9, %e));",
    "CARRY(sums += VECTOR(uint4, a, j, d, 1));",
    "CARRY(a += bits & 1; bits %{>>= *= ^=} 3);",
    "CARRY(d += count);",
    NULL,
};

const char *const compound_round_statements[] = {"if (%c) %R", "if (%c) %R else %R",
                                                 "if (%u & 1) %R", NULL};

const char *const vector_statements[] = {
    "quad += ((global const uint4 *)in)[g];",
    "quad *= ((global const uint4 *)in)[g + %k];",
    "quad ^= ((global const uint4 *)in)[%i %% 250];",
    "quad = quad * %u + VECTOR(uint4, 1, m, 3, n);",
    "quad = quad * 3 + %{a b g};",
    "quad = min(quad, quad >> 3 ^ %u);",
    "quad /= ((global const uint4 *)in)[g] | 1;",
    "quad += quad.%{yzwx xxzz};",
    "vstore4(quad, g, mine + %{0 4} * items);",
    "vstore2(quad.xy, g, mine + 8 * items);",
    NULL,
};

const char *const compound_vector_statements[] = {
    "if (%c) %V", "if (%u & 1) %V else %V", "for (uint k%n = 0; k%n < %u %% 5; k%n++) %V",
    "for (uint k%n = 0; k%n < b %% 3; k%n++) %V", NULL};

/* Each is below 256. */
const char *const id_patterns[] = {
    "(l ^ %k)",       "(l >> %{1 2 5})",      "(l & 7) * %{8 9 17} + (l >> 3)",
    "l / %{3 4 16}",  "l %% %{2 5 8} * 11",   "(l | %k) + m",
    "l * l %% 61",    "(l * 5 & 63) + turn",  "(l ^ m)",
    "255 - (l & ~3)", "(l & 1) * 64 + l / 2", NULL,
};

const char *const invariant_reals[] = {
    "%{exp sin cos log}(%{turn l m step (turn+l)} * 0.01f + 1)",
    "pow(1.01f, (float)%{turn l m step})",
    "(float)%{exp sin}((double)(%{turn l m} & 15))",
    "sin(%m + %{turn l x b})",
    "(%m * %m)",
    "(%{turn l} & 1 ? %m : 2)",
    "sqrt(0.5f - %{turn l}) * exp((float)m)",
    NULL,
};

#define ROUND_START                                                                                \
    "constant uint *own = table; uint x = j, g = j + turn, a = in[j %% n], b = j * 7, c = m, d = " \
    "2;"                                                                                           \
    "uint4 quad = VECTOR(uint4, a, b, 2, 3); float f = (a & 255) / 256.0f;"

#define LONE_ITEM(rounds)                                                                          \
    "#define CARRY(statements) statements\n"                                                       \
    "global uint *row = out + 1000 * get_group_id(0), *results = row + 900;"                       \
    "uint first = %k, end = " rounds ", bits = b, count = 1; float total = 0, other = 1;"          \
    "uint4 sums = quad;"                                                                           \
    "for (turn = 0; turn < %{1 2 m}; turn++) {"                                                    \
    "for (uint j = first; j < end; j += %{1 1 1 2}) {" ROUND_START                                 \
    "%R row[j + 400] = a + d + %e; %R }"                                                           \
    "atomic_add(out + 2001, count); results[turn] = as_uint(total) + row[first + 1]; }"            \
    "results[10] = as_uint(other) + sum(sums) + bits;"

#define FEW_EACH(loop)                                                                             \
    "#define CARRY(statements) {}\n"                                                               \
    "enum { K = %{2 3 4 4 8 16} }; global uint *row = mine;"                                       \
    "uint first = K * g, end = min(first + K, K * items - %{0 m 70});" loop ROUND_START            \
    "%R row[j] += a + d; }"

#define RESULTS "mine[g] = a + b; mine[items + g] = as_uint(f == f ? f : 0); return;"
#define MEET "barrier(CLK_LOCAL_MEM_FENCE);"

const struct outline outlines[OUTLINE_COUNT] = {
    {LONE_ITEM("%{16 32 first+32}") "return;", {{1, 1}, {1, 1}, {1, 1}}, 2, true},
    {LONE_ITEM("%{m*21 n/9}") "return;", {{1, 1}, {1, 1}, {1, 1}}, 1, true},
    {FEW_EACH("for (uint j = first; j < end; j++) {") "return;",
     {{64, 1}, {32, 1}, {50, 1}},
     3,
     true},
    {FEW_EACH("for (uint r = 0; r < %{K K-1 end-first}; r++) { uint j = first + r; if (j >= end) "
              "break;") "return;",
     {{64, 1}, {16, 1}, {8, 4}},
     3,
     true},
    {"%b", {{3, 1}, {10, 1}, {32, 1}}, 77, true},
    {"quad = ((global const uint4 *)in)[g]; %V %V vstore4(quad, g, mine + 10 * items); return;",
     {{64, 1}, {16, 2}, {23, 1}},
     3,
     true},
    {"for (turn = 0; turn < %{1 3}; turn++) {"
     "for (uint k = l; k < 256; k += size) shared[k] = in[k + turn] + get_group_id(0);" MEET
     "a += shared[%p]; if (%c) b ^= shared[%p]; b += shared[%p];"
     "uint at = %{l/2 (l&3)*32+l/16*4 (l&15)/4*40 l^5}; a ^= shared[at + 2] * 3 + shared[at] + "
     "shared[at + %{1 3}];" MEET "}" RESULTS,
     {{64, 1}, {16, 4}, {32, 2}},
     3,
     true},
    {"uint across = get_local_id(0) * get_local_size(1) + get_local_id(1);"
     "for (turn = 0; turn < %u; turn++) { shared[%{l across}] = in[(%{l across g} + turn * 1100) "
     "%% n];" MEET
     "for (uint k = 0; k < 8; k++) a += shared[k * 8 + get_local_id(%{0 1}) %% 8] * %e;" MEET
     "} %B",
     {{8, 16}, {16, 8}, {32, 4}},
     2,
     true},
    {"uint row = l / %{4 8 8} * 2, column = l %% %{4 8 8}, at = l / 8 * 16 + l %% 8;"
     "for (turn = 0; turn < %u; turn++) { shared[at] = in[row * 9 + column + turn];"
     "shared[at + 8] = in[(row + 1) * m + column] + %e;" MEET
     "for (uint k = 0; k < 8; k++) f = f / 2 + (shared[k * 8 + column] ^ shared[row * 2 + k]) %% 9;"
     "if (%c) a += %e; b = b / (%e | 1) + a;" MEET "}" RESULTS,
     {{16, 8}, {8, 16}, {32, 4}},
     2,
     true},
    {"uint step = 1; for (turn = 0; turn < %{5 m n-400}; turn++, step = step * 3 %% 50) {"
     "if (%c) f += %m; f = f * 0.5f + %m; }" RESULTS,
     {{64, 1}, {16, 4}, {20, 1}},
     40,
     false},
    {"uint step = 1; for (uint k = 0; k < b %% 4; k++) for (turn = k; turn < 6; turn++) f -= %m;"
     "if (%c) f *= %m;" RESULTS,
     {{64, 1}, {8, 8}, {7, 1}},
     70,
     false},
};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
