/* The integer builtins against exact arithmetic in 128 bits. */
#include "formulas.h"

#include <stdio.h>
#include <string.h>

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

static wide wrap(const struct type *type, unsigned_wide value)
{
    unsigned_wide low = value & (UINT64_MAX >> (64 - type->bits));
    return low > (unsigned_wide)highest(type) ? (wide)low - ((wide)1 << type->bits) : (wide)low;
}

static wide least(wide a, wide b)
{
    return a < b ? a : b;
}

static wide greatest(wide a, wide b)
{
    return a > b ? a : b;
}

static wide saturate(const struct type *type, wide value)
{
    return least(greatest(value, (wide)lowest(type)), (wide)highest(type));
}

/* The product of two ulongs may pass the largest `wide`. */
static wide saturated_multiply_add(const struct type *type, wide a, wide b, wide c)
{
    unsigned_wide sum = (unsigned_wide)a * b + c;
    return type->is_signed || sum <= UINT64_MAX ? saturate(type, (wide)sum) : (wide)highest(type);
}

static uint64_t reverse(uint64_t value, int bits)
{
    uint64_t reversed = 0;
    for (int i = 0; i < bits; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

/* X(OpenCL C, C). In the C, `u` is the bits of a. Results are wrapped to the operands' type. */
#define FUNCTIONS(X)                                                                               \
    X("min(a, b)", least(a, b))                                                                    \
    X("max(a, (T)3)", greatest(a, 3))                                                              \
    X("clamp(a, min(b, c), max(b, c))", least(greatest(a, least(b, c)), greatest(b, c)))           \
    X("clamp(a, (T)2, (T)90)", least(greatest(a, 2), 90))                                          \
    X("abs(a)", greatest(a, -a))                                                                   \
    X("abs_diff(a, b)", greatest(a - b, b - a))                                                    \
    X("add_sat(a, b)", saturate(type, a + b))                                                      \
    X("sub_sat(a, b)", saturate(type, a - b))                                                      \
    X("hadd(a, b)", (a + b) >> 1)                                                                  \
    X("rhadd(a, b)", (a + b + 1) >> 1)                                                             \
    X("mul_hi(a, b)", ((unsigned_wide)a * b) >> bits)                                              \
    X("mad_hi(a, b, c)", (((unsigned_wide)a * b) >> bits) + c)                                     \
    X("mad_sat(a, b, c)", saturated_multiply_add(type, a, b, c))                                   \
    X("clz(a)", u ? __builtin_clzll(u) - 64 + bits : bits)                                         \
    X("ctz(a)", u ? __builtin_ctzll(u) : bits)                                                     \
    X("popcount(a)", __builtin_popcountll(u))                                                      \
    X("rotate(a, b)", ((unsigned_wide)u << bits | u) >> (bits - (b & (bits - 1))))                 \
    X("bit_reverse(a)", reverse(u, bits))                                                          \
    X("bitfield_extract_unsigned(a, 2, 5)", u >> 2 & 31)                                           \
    X("bitfield_extract_unsigned(a, 0, 8 * sizeof(T))", u)                                         \
    X("bitfield_extract_signed(a, 3, 4)", (wide)(u >> 3 & 7) - (u >> 3 & 8))                       \
    X("bitfield_extract_signed(a, 3, 0)", 0)                                                       \
    X("bitfield_insert(a, b, 1, 6)", (a & ~126) | (b & 63) << 1)                                   \
    X("bitfield_insert(a, b, 0, 8 * sizeof(T))", b)                                                \
    X("bitfield_insert(a, b, 8 * sizeof(T), 0)", a)                                                \
    X("bitselect(a, b, c)", (a & ~c) | (b & c))                                                    \
    X("select(a, b, c)", (evaluation->width > 1 ? c >> (bits - 1) : c) ? b : a)

static void check_element(const struct evaluation *evaluation, size_t i)
{
    const struct type *type = evaluation->type;
    int bits = type->bits;
    wide a = (wide)evaluation->a[i];
    wide b = (wide)evaluation->b[i];
    wide c = (wide)evaluation->c[i];
    uint64_t u = (uint64_t)wrap(integer_type(bits, false), a);
#define EXPECTED(expression, reference) (unsigned_wide)(reference),
    unsigned_wide expected[] = {FUNCTIONS(EXPECTED)};
    size_t next = 0;
    for (; next < COUNT_OF(expected); next++)
        assert_result(evaluation, next, i, (long double)wrap(type, expected[next]), 0);
    if (bits < 64)
        assert_result(evaluation, next++, i, (long double)(a * ((wide)1 << bits) + u), 0);
    if (bits == 32)
        assert_result(evaluation, next, i, (long double)wrap(type, (a >> 8) * (b >> 8) + c), 0);
}

static void check_type(const struct type *type, int width)
{
#define EXPRESSION(expression, reference) expression,
    static const char *const expressions[] = {FUNCTIONS(EXPRESSION)};
    struct evaluation *evaluation = start_evaluation(type, width);
    for (size_t i = 0; i < COUNT_OF(expressions); i++)
        add_formula(evaluation, type, "N(as_%s)(%s)", type->name, expressions[i]);
    if (type->bits < 64)
        add_formula(evaluation, integer_type(2 * type->bits, type->is_signed),
                    "upsample(a, N(as_%s)(a))", integer_type(type->bits, false)->name);
    if (type->bits == 32)
        add_formula(evaluation, type, "mad24(a >> 8, b >> 8, c)");
    evaluate(evaluation);
    for (size_t i = 0; i < ELEMENTS; i++)
        check_element(evaluation, i);
}

static void scalars_are_exact(void **state)
{
    (void)state;
    for (int i = CHAR; i <= ULONG; i++)
        check_type(&types[i], 1);
}

static void vectors_are_exact(void **state)
{
    (void)state;
    for (int i = CHAR; i <= ULONG; i++)
        check_type(&types[i], vector_width_for(&types[i]));
}

/* The dot product of the bytes of two words. `signs` has an 's' or a 'u' for each. */
static wide dot_product(const char *signs, wide a, wide b)
{
    wide sum = 0;
    for (int shift = 0; shift < 32; shift += 8)
        sum += wrap(integer_type(8, signs[0] == 's'), a >> shift) *
               wrap(integer_type(8, signs[1] == 's'), b >> shift);
    return sum;
}

static void check_dot_products(const char *signs)
{
    const struct type *type = integer_type(32, strchr(signs, 's'));
    char left[16], right[16];
    snprintf(left, sizeof left, "as_%s4(a)", integer_type(8, signs[0] == 's')->name);
    snprintf(right, sizeof right, "as_%s4(b)", integer_type(8, signs[1] == 's')->name);
    struct evaluation *evaluation = start_evaluation(type, 1);
    add_formula(evaluation, type, "dot_acc_sat(%s, %s, c)", left, right);
    add_formula(evaluation, type, "dot_acc_sat_4x8packed_%s_%s(a, b, c)", signs, type->name);
    add_formula(evaluation, type, "c + (uint)dot(%s, %s)", left, right);
    add_formula(evaluation, type, "c + (uint)dot_4x8packed_%s_%s(a, b)", signs, type->name);
    add_formula(
        evaluation, type,
        "({ int4 p = convert_int4(%s) * convert_int4(%s); (uint)c + p.x + p.y + p.z + p.w; })",
        left, right);
    evaluate(evaluation);
    for (size_t i = 0; i < ELEMENTS; i++) {
        wide sum = dot_product(signs, (wide)evaluation->a[i], (wide)evaluation->b[i]) +
                   (wide)evaluation->c[i];
        for (size_t k = 0; k < evaluation->count; k++)
            assert_result(evaluation, k, i,
                          (long double)(k < 2 ? saturate(type, sum) : wrap(type, sum)), 0);
    }
}

static void dot_products_are_exact_or_saturate(void **state)
{
    (void)state;
    static const char *const signs[] = {"uu", "ss", "us", "su"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        check_dot_products(signs[i]);
}

static void bit_fields_may_differ_between_work_items(void **state)
{
    (void)state;
    const struct type *type = &types[UINT];
    struct evaluation *evaluation = start_evaluation(type, 1);
    add_formula(evaluation, type, "bitfield_extract_unsigned(a, c %% 17, c / 17 %% 17)");
    add_formula(evaluation, type, "bitfield_extract_signed(a, c %% 17, c / 17 %% 17)");
    add_formula(evaluation, type, "bitfield_insert(a, b, c %% 17, c / 17 %% 17)");
    evaluate(evaluation);
    for (size_t i = 0; i < ELEMENTS; i++) {
        wide a = (wide)evaluation->a[i], b = (wide)evaluation->b[i], c = (wide)evaluation->c[i];
        wide unit = (wide)1 << c % 17, range = (wide)1 << c / 17 % 17, field = a / unit % range;
        wide with_sign = 2 * field < range ? field : field - range;
        assert_result(evaluation, 0, i, (long double)field, 0);
        assert_result(evaluation, 1, i, (long double)wrap(type, with_sign), 0);
        assert_result(evaluation, 2, i, (long double)(a + (b % range - field) * unit), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_are_exact),
        cmocka_unit_test(vectors_are_exact),
        cmocka_unit_test(dot_products_are_exact_or_saturate),
        cmocka_unit_test(bit_fields_may_differ_between_work_items),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
