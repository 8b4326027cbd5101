/* The relational, common and geometric builtins against long double arithmetic. */
#include "formulas.h"

#include <math.h>

/* X(OpenCL C, C) */
#define RELATIONS(X)                                                                               \
    X("isequal(a, b)", a == b)                                                                     \
    X("isnotequal(a, b)", a != b)                                                                  \
    X("isgreater(a, b)", a > b)                                                                    \
    X("isgreaterequal(a, b)", a >= b)                                                              \
    X("isless(a, b)", a < b)                                                                       \
    X("islessequal(a, b)", a <= b)                                                                 \
    X("islessgreater(a, b)", islessgreater(a, b))                                                  \
    X("isordered(a, b)", !isunordered(a, b))                                                       \
    X("isunordered(a, b)", isunordered(a, b))                                                      \
    X("isnan(a)", isnan(a))                                                                        \
    X("isinf(a)", isinf(a))                                                                        \
    X("isfinite(a)", isfinite(a))                                                                  \
    X("isnormal(a)", isfinite(a) && fabsl(a) >= ldexpl(2, -type->largest_exponent))                \
    X("signbit(a)", signbit(a))

/* X(OpenCL C, C, tolerance in units of the last place). `t` is a clamped to [0, 1]. */
#define BLENDS(X)                                                                                  \
    X("min(a, b)", b < a ? b : a, 0)                                                               \
    X("max(a, (T)2)", a < 2 ? 2 : a, 0)                                                            \
    X("clamp(a, (T)-3, (T)5)", fminl(fmaxl(a, -3), 5), 0)                                          \
    X("step(a, b)", b < a ? 0 : 1, 0)                                                              \
    X("sign(a)", isnan(a) ? 0 : copysignl(a != 0, a), 0)                                           \
    X("radians(a)", a *acosl(-1) / 180, 2)                                                         \
    X("degrees(clamp(a, (T)0, (T)1))", t * 180 / acosl(-1), 2)                                     \
    X("mix((N(T))2, (N(T))7, clamp(a, (T)0, (T)1))", 2 + 5 * t, 2)                                 \
    X("smoothstep((T)0, (T)1, clamp(a, (T)0, (T)1))", (3 - 2 * t) * t * t, 4)

#define EXPRESSION(expression, ...) expression,

static void check_element(const struct evaluation *evaluation, size_t i)
{
    const struct type *type = evaluation->type;
    long double a = evaluation->a[i];
    long double b = evaluation->b[i];
    long double t = fminl(fmaxl(a, 0), 1);
#define TRUTH(expression, reference) (reference),
    bool truths[] = {RELATIONS(TRUTH)};
    int true_value = evaluation->width > 1 ? -1 : 1;
    for (size_t k = 0; k < COUNT_OF(truths); k++)
        assert_result(evaluation, k, i, truths[k] * true_value, 0);
#define VALUE(expression, reference, units) {(reference), units},
    long double values[][2] = {BLENDS(VALUE)};
    for (size_t k = 0; k < COUNT_OF(values); k++)
        assert_result(evaluation, COUNT_OF(truths) + k, i, values[k][0],
                      values[k][1] * spacing(type, values[k][0]));
}

static void check_elementwise(const struct type *type, int width)
{
    static const char *const relations[] = {RELATIONS(EXPRESSION)};
    static const char *const blends[] = {BLENDS(EXPRESSION)};
    struct evaluation *evaluation = start_evaluation(type, width);
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        add_formula(evaluation, integer_type(width > 1 ? type->bits : 32, true), "%s",
                    relations[i]);
    for (size_t i = 0; i < COUNT_OF(blends); i++)
        add_formula(evaluation, type, "%s", blends[i]);
    evaluate(evaluation);
    for (size_t i = 0; i < ELEMENTS; i++)
        check_element(evaluation, i);
}

static void relations_and_blends_hold(void **state)
{
    (void)state;
    for (int i = HALF; i <= DOUBLE; i++) {
        check_elementwise(&types[i], 1);
        check_elementwise(&types[i], vector_width_for(&types[i]));
    }
}

static long double sum_of_squares(const long double *vector, int width, bool of_infinities)
{
    long double sum = 0;
    for (int i = 0; i < width; i++)
        sum += of_infinities ? isinf(vector[i]) != 0 : vector[i] * vector[i];
    return sum;
}

static long double normalized(const long double *vector, int width, long double component)
{
    long double square = sum_of_squares(vector, width, false);
    if (isinf(square))
        return copysignl(isinf(component) != 0, component) /
               sqrtl(sum_of_squares(vector, width, true));
    return square == 0 ? component : component / sqrtl(square);
}

static void check_lengths(const struct type *type, int width)
{
    struct evaluation *evaluation = start_evaluation(type, width);
    add_formula(evaluation, type, "length(a)");
    add_formula(evaluation, type, "distance((N(T))0, a)");
    add_formula(evaluation, type, "normalize(a)");
    evaluate(evaluation);
    for (size_t i = 0; i < ELEMENTS; i++) {
        const long double *vector = &evaluation->a[i - i % width];
        long double length = sqrtl(sum_of_squares(vector, width, false));
        long double unit = normalized(vector, width, evaluation->a[i]);
        for (size_t k = 0; k < 2 && (length <= highest(type) || !isfinite(length)); k++)
            assert_result(evaluation, k, i, length, 3 * spacing(type, length));
        assert_result(evaluation, 2, i, unit, (2 + width) * spacing(type, unit));
    }
}

static void lengths_neither_overflow_nor_underflow(void **state)
{
    (void)state;
    for (int i = HALF; i <= DOUBLE; i++)
        for (int width = 1; width <= 4; width++)
            check_lengths(&types[i], width);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relations_and_blends_hold),
        cmocka_unit_test(lengths_neither_overflow_nor_underflow),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
