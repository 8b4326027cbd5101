/* The arithmetic of the helpers for Windows and macOS gives the bits that this machine's does. */
#include "kernels/helpers/soft_float.h"

#include "tests/support/random.h"
#include "tests/support/session.h"

#include <string.h>

typedef float quad __attribute__((mode(TF)));
quad quad_root(quad x) __asm__("sqrtf128");

enum { ROUNDS = 200000 };

static uint64_t seed = 1;

/* Ties, cancellation and the ends of the range are rare among evenly spread bits. */
static bits random_bits(struct format format)
{
    bits fraction = (bits)random_next(&seed) << 64 | random_next(&seed);
    unsigned cut = random_below(&seed, 128);
    const bits shapes[] = {fraction, fraction >> cut, fraction << cut, ~(fraction >> cut), 0};
    const int most = (1 << format.exponent_bits) - 1, middle = most / 2;
    const int centres[] = {0, most, middle, middle - 20, middle - 140, middle + 127, middle - 1050};
    int spread = 1 << random_below(&seed, 8);
    int exponent = centres[random_below(&seed, COUNT_OF(centres))] +
                   (int)random_below(&seed, spread) - spread / 2;
    bits top = (bits)(exponent & most) | (bits)random_below(&seed, 2) << format.exponent_bits;
    return top << format.fraction_bits |
           shapes[random_below(&seed, COUNT_OF(shapes))] % ((bits)1 << format.fraction_bits);
}

#define AS(type, packed) (*(type *)memcpy(&(type){0}, &(bits){packed}, sizeof(type)))

#define assert_same(format, real, type, wanted)                                                    \
    do {                                                                                           \
        bits expected = 0, actual = pack(format, real);                                            \
        memcpy(&expected, &(type){wanted}, sizeof(type));                                          \
        assert_true(unpack(format, expected).kind == KIND_NAN                                      \
                        ? unpack(format, actual).kind == KIND_NAN                                  \
                        : actual == expected);                                                     \
    } while (0)

static void quads_compute(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        bits first = random_bits(QUAD), second = random_bits(QUAD);
        second =
            round % 8 ? second : first ^ ((bits)random_below(&seed, 2) << 127) ^ (round / 8 % 4);
        struct real a = unpack(QUAD, first), b = unpack(QUAD, second);
        quad x = AS(quad, first), y = AS(quad, second);
        assert_same(QUAD, real_add(a, b), quad, x + y);
        assert_same(QUAD, real_multiply(a, b), quad, x * y);
        assert_same(QUAD, real_divide(a, b), quad, x / y);
        assert_same(QUAD, real_root(a), quad, quad_root(x));
        assert_int_equal(real_compare(a, b, 2), x < y ? -1 : x == y ? 0 : x > y ? 1 : 2);
    }
}

static void reals_convert(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        bits wide = random_bits(QUAD), middle = random_bits(DOUBLE), narrow = round % 65536;
        assert_same(DOUBLE, unpack(QUAD, wide), double, (double)AS(quad, wide));
        assert_same(SINGLE, unpack(QUAD, wide), float, (float)AS(quad, wide));
        assert_same(QUAD, unpack(DOUBLE, middle), quad, AS(double, middle));
        assert_same(HALF, unpack(DOUBLE, middle), _Float16, (_Float16)AS(double, middle));
        assert_same(SINGLE, unpack(HALF, narrow), float, AS(_Float16, narrow));
    }
}

static void integers_convert(void **state)
{
    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        bits packed = random_bits(QUAD), whole = packed >> round % 128;
        assert_same(QUAD, real_of(false, whole, 0), quad, (quad)whole);
        assert_same(SINGLE, real_of(false, whole, 0), float, (float)whole);
        quad x = AS(quad, packed);
        if (x > -0x1p127 && x < 0x1p128)
            assert_true(real_truncate(unpack(QUAD, packed)) ==
                        (x < 0 ? (bits)(__int128)x : (bits)x));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quads_compute),
        cmocka_unit_test(reals_convert),
        cmocka_unit_test(integers_convert),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
