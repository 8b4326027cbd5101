/* The relational functions that compare and classify numbers. The language's own operators give
 * what these must: 1 for a true scalar and -1 for a true component. */
#include "kernels/builtins/ranges.h"

#define MAGNITUDE(x) __builtin_elementwise_abs(x)
#define SMALLEST_NORMAL (T)(BITS(T) == 16 ? HALF_MIN : BITS(T) == 32 ? FLT_MIN : DBL_MIN)

#define TEST(n, R, name, expression)                                                               \
    BUILTIN R name(JOIN(T, n) a)                                                                   \
    {                                                                                              \
        return expression;                                                                         \
    }

#define COMPARISON(n, R, name, expression)                                                         \
    BUILTIN R name(JOIN(T, n) a, JOIN(T, n) b)                                                     \
    {                                                                                              \
        return expression;                                                                         \
    }

#define RELATIONS(n, R)                                                                            \
    COMPARISON(n, R, isequal, a == b)                                                              \
    COMPARISON(n, R, isnotequal, a != b)                                                           \
    COMPARISON(n, R, isgreater, a > b)                                                             \
    COMPARISON(n, R, isgreaterequal, a >= b)                                                       \
    COMPARISON(n, R, isless, a < b)                                                                \
    COMPARISON(n, R, islessequal, a <= b)                                                          \
    COMPARISON(n, R, islessgreater, (a < b) | (a > b))                                             \
    COMPARISON(n, R, isordered, (a == a) & (b == b))                                               \
    COMPARISON(n, R, isunordered, (a != a) | (b != b))                                             \
    TEST(n, R, isnan, a != a)                                                                      \
    TEST(n, R, isinf, MAGNITUDE(a) == TOP(T))                                                      \
    TEST(n, R, isfinite, MAGNITUDE(a) < TOP(T))                                                    \
    TEST(n, R, isnormal, (MAGNITUDE(a) < TOP(T)) & (MAGNITUDE(a) >= SMALLEST_NORMAL))              \
    TEST(n, R, signbit, AS(JOIN(SIGNED(T), n), a) < (SIGNED(T))0)

#define VECTOR_RELATIONS(n, ...) RELATIONS(n, JOIN(SIGNED(T), n))

RELATIONS(, int)
FOR_VECTOR_WIDTHS(VECTOR_RELATIONS)
