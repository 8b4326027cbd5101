/* Conversions between all types, in every rounding mode, against exact arithmetic. */
#include "formulas.h"

#include <math.h>

struct mode {
    const char *suffix;
    long double (*round)(long double);
};

static const struct mode modes[] = {
    {"", NULL}, {"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl},
};

struct conversion {
    const struct type *to;
    const struct mode *mode;
    bool saturates;
};

static long double to_real(struct conversion conversion, long double x)
{
    if (!isfinite(x))
        return x;
    long double (*round)(long double) = conversion.mode->round ? conversion.mode->round : rintl;
    long double step = spacing(conversion.to, x);
    long double rounded = round(x / step) * step;
    if (fabsl(rounded) <= highest(conversion.to))
        return rounded;
    bool rounds_away = round(copysignl(0.75L, x)) != 0;
    return copysignl(rounds_away ? INFINITY : highest(conversion.to), x);
}

/* A NaN where the result is left to the implementation. */
static long double to_integer(struct conversion conversion, const struct type *from, long double x)
{
    const struct type *to = conversion.to;
    long double whole = conversion.mode->round ? conversion.mode->round(x) : truncl(x);
    long double limited = fminl(fmaxl(whole, lowest(to)), highest(to));
    if (conversion.saturates)
        return isnan(x) ? 0 : limited;
    if (from->digits)
        return limited == whole ? whole : NAN;
    long double period = ldexpl(1, to->bits);
    long double wrapped = fmodl(whole, period);
    return wrapped + (wrapped < lowest(to) ? period : 0) - (wrapped > highest(to) ? period : 0);
}

static void check(const struct type *from, int width, const struct conversion *list, size_t count)
{
    struct evaluation *evaluation = start_evaluation(from, width);
    for (size_t i = 0; i < count; i++)
        add_formula(evaluation, list[i].to, "JOIN(convert_%s, WIDTH, %s%s)(a)", list[i].to->name,
                    list[i].saturates ? "_sat" : "", list[i].mode->suffix);
    evaluate(evaluation);
    for (size_t i = 0; i < count; i++) {
        for (size_t element = 0; element < ELEMENTS; element++) {
            long double x = evaluation->a[element];
            bool is_real = list[i].to->digits;
            long double expected = is_real ? to_real(list[i], x) : to_integer(list[i], from, x);
            if (is_real || !isnan(expected))
                assert_result(evaluation, i, element, expected, 0);
        }
    }
}

/* Checks every `stride`th conversion from a type. */
static void check_from(const struct type *from, int width, size_t stride)
{
    struct conversion list[TYPE_COUNT * COUNT_OF(modes) * 2];
    size_t count = 0;
    for (size_t i = (from - types) % stride; i < COUNT_OF(list); i += stride) {
        struct conversion next = {&types[i / 2 / COUNT_OF(modes)], &modes[i / 2 % COUNT_OF(modes)],
                                  i % 2};
        if (!next.saturates || !next.to->digits)
            list[count++] = next;
    }
    check(from, width, list, count);
}

static void scalars_round_and_saturate(void **state)
{
    (void)state;
    for (int i = 0; i < TYPE_COUNT; i++)
        check_from(&types[i], 1, 1);
}

static void vectors_round_and_saturate(void **state)
{
    (void)state;
    for (int i = 0; i < TYPE_COUNT; i++)
        check_from(&types[i], vector_width_for(&types[i]), 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_round_and_saturate),
        cmocka_unit_test(vectors_round_and_saturate),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
