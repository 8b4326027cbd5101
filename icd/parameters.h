/* Makes parameters, or the arguments that pass them on, of a list of up to 16 types. */
#pragma once

#define SIZES const size_t * /* an origin, a region or a range */

#define PARAMETERS(...) FOR_EACH(PARAMETER, __VA_ARGS__)
#define ARGUMENTS(...) FOR_EACH(ARGUMENT, __VA_ARGS__)

#define PARAMETER(type, name) __attribute__((unused)) __typeof__(type) name
#define ARGUMENT(type, name) name

#define FOR_EACH(f, ...)                                                                           \
    SEVENTEENTH(__VA_ARGS__, EACH_16, EACH_15, EACH_14, EACH_13, EACH_12, EACH_11, EACH_10,        \
                EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2,                    \
                EACH_1, )(f, __VA_ARGS__)
#define SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q
#define EACH_1(f, type) f(type, p1)
#define EACH_2(f, type, ...) f(type, p2), EACH_1(f, __VA_ARGS__)
#define EACH_3(f, type, ...) f(type, p3), EACH_2(f, __VA_ARGS__)
#define EACH_4(f, type, ...) f(type, p4), EACH_3(f, __VA_ARGS__)
#define EACH_5(f, type, ...) f(type, p5), EACH_4(f, __VA_ARGS__)
#define EACH_6(f, type, ...) f(type, p6), EACH_5(f, __VA_ARGS__)
#define EACH_7(f, type, ...) f(type, p7), EACH_6(f, __VA_ARGS__)
#define EACH_8(f, type, ...) f(type, p8), EACH_7(f, __VA_ARGS__)
#define EACH_9(f, type, ...) f(type, p9), EACH_8(f, __VA_ARGS__)
#define EACH_10(f, type, ...) f(type, p10), EACH_9(f, __VA_ARGS__)
#define EACH_11(f, type, ...) f(type, p11), EACH_10(f, __VA_ARGS__)
#define EACH_12(f, type, ...) f(type, p12), EACH_11(f, __VA_ARGS__)
#define EACH_13(f, type, ...) f(type, p13), EACH_12(f, __VA_ARGS__)
#define EACH_14(f, type, ...) f(type, p14), EACH_13(f, __VA_ARGS__)
#define EACH_15(f, type, ...) f(type, p15), EACH_14(f, __VA_ARGS__)
#define EACH_16(f, type, ...) f(type, p16), EACH_15(f, __VA_ARGS__)
