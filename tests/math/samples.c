/* Operands for the math functions: the edges of a format, and seeded numbers drawn from the regions
 * where approximations are weakest. */
#include "tests/math/samples.h"

#include "tests/support/random.h"
#include "tests/support/session.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

const struct format half_format = {"half", "ushort", 10, 15};
const struct format float_format = {"float", "uint", 23, 127};
const struct format double_format = {"double", "ulong", 52, 1023};

enum { EDGE_MAGNITUDES = 16, EDGES = 2 * EDGE_MAGNITUDES };

int last_place(const struct format *format, long exponent)
{
    return (int)(exponent > 1 - format->bias ? exponent : 1 - format->bias) - format->fraction_bits;
}

double round_to_format(const struct format *format, double value)
{
    if (value == 0 || !isfinite(value))
        return value;
    int place = last_place(format, ilogb(value));
    value = ldexp(rint(ldexp(value, -place)), place);
    return value != 0 && ilogb(value) > format->bias ? value * INFINITY : value;
}

double smallest_normal(const struct format *format)
{
    return ldexp(1, 1 - format->bias);
}

static double edge(const struct format *format, size_t index)
{
    double epsilon = ldexp(1, -format->fraction_bits), normal = smallest_normal(format);
    const double magnitudes[EDGE_MAGNITUDES] = {0,
                                                normal * epsilon,
                                                normal * (1 - epsilon),
                                                normal,
                                                0.5 - epsilon / 4,
                                                0.5,
                                                1 - epsilon / 2,
                                                1,
                                                1 + epsilon,
                                                2,
                                                2.5,
                                                3,
                                                1 / epsilon + 1,
                                                ldexp(2 - epsilon, format->bias),
                                                INFINITY,
                                                NAN};
    return index % 2 ? -magnitudes[index / 2] : magnitudes[index / 2];
}

static double uniform(uint64_t *seed, double low, double high)
{
    return low + (high - low) * ldexp((double)(random_next(seed) >> 11), -53);
}

/* `blur` is a small number of any magnitude down to the format's precision. */
static double seeded_magnitude(const struct format *format, uint64_t *seed)
{
    int bits = format->fraction_bits, bias = format->bias;
    double blur = ldexp(uniform(seed, -1, 1), -(int)uniform(seed, 0, bits + 2));
    switch (random_below(seed, 10)) {
    case 0:
        return ldexp(uniform(seed, 1, 2), (int)uniform(seed, -bias - bits, bias + 1));
    case 1:
        return ldexp(uniform(seed, 1, 2), (int)uniform(seed, -bits - 3, bits + 3));
    case 2:
        return 1 + blur;
    case 3: /* where the trigonometric functions cancel */
        return M_PI_2 * rint(exp2(uniform(seed, 0, bits)));
    case 4: /* where the exponentials overflow or turn subnormal */
        return (bias + uniform(seed, -2, bits + 3) * blur) * (random_below(seed, 2) ? M_LN2 : 1);
    case 5:
        return uniform(seed, 0, bias);
    case 6:
        return uniform(seed, 0, 30);
    case 7:
        return uniform(seed, 0, 5);
    default:
        return uniform(seed, 0, 1.5);
    }
}

static double seeded_number(const struct format *format, uint64_t *seed)
{
    double magnitude = round_to_format(format, seeded_magnitude(format, seed));
    return random_below(seed, 3) ? magnitude : -magnitude;
}

static struct sample seeded_sample(const struct format *format, uint64_t *seed)
{
    struct sample sample;
    sample.x = seeded_number(format, seed);
    sample.y = seeded_number(format, seed);
    sample.z = seeded_number(format, seed);
    sample.n = (int)(uniform(seed, -1, 1) * exp2(uniform(seed, 0, 12)));
    if (random_below(seed, 3) == 0) {
        /* A power anywhere in the format's range, and a fused sum that cancels. */
        double exponent = uniform(seed, -1.1, 1.1) * format->bias / log2(fabs(sample.x));
        sample.y = round_to_format(format, exponent);
        sample.z = round_to_format(format, -sample.x * sample.y);
        sample.n = fabs(exponent) < INT_MAX ? (int)exponent : 0;
    }
    if (random_below(seed, 16) == 0) {
        /* Nearly a multiple of a tiny divisor, which leaves a subnormal rest. */
        sample.y = round_to_format(format, uniform(seed, 1, 4) * smallest_normal(format));
        sample.x = round_to_format(format, sample.y * sample.n / 2);
    }
    return sample;
}

struct sample *make_samples(const struct format *format, size_t seeded, size_t *count)
{
    static const int integers[] = {0,   1,    -1,   2,     -2,      3,      -3,
                                   150, -150, 2100, -2100, INT_MAX, INT_MIN};
    const size_t pairs = (size_t)EDGES * EDGES;
    *count = pairs + seeded;
    struct sample *samples = calloc(*count, sizeof *samples);
    assert_non_null(samples);
    uint64_t seed = (uint64_t)format->bias;
    for (size_t i = 0; i < pairs; i++)
        samples[i] = (struct sample){edge(format, i % EDGES), edge(format, i / EDGES),
                                     edge(format, random_below(&seed, EDGES)),
                                     integers[i / EDGES % COUNT_OF(integers)]};
    for (size_t i = pairs; i < *count; i++)
        samples[i] = seeded_sample(format, &seed);
    return samples;
}
