/* The table of math builtins. The bounds are the specification's. Where it sets none, or one that
 * depends on the argument, they are those that docs/reference/math.md states. */
#include "tests/math/functions.h"

#include <limits.h>
#include <math.h>

/* Defines a reference whose value, an expression of the sample s, is exact in double. */
#define EXACT(name, value)                                                                         \
    static double name(struct sample s, const struct format *format)                               \
    {                                                                                              \
        (void)format;                                                                              \
        return value;                                                                              \
    }

static bool is_ordinary(double x)
{
    return isfinite(x) && x != 0;
}

EXACT(frexp_fraction, is_ordinary(s.x) ? ldexp(s.x, -ilogb(s.x) - 1) : s.x)
EXACT(frexp_exponent, is_ordinary(s.x) ? ilogb(s.x) + 1 : 0)
EXACT(integer_logb, is_ordinary(s.x) ? ilogb(s.x) : s.x == 0 ? INT_MIN : INT_MAX)
EXACT(real_logb, logb(s.x))
EXACT(modf_fraction, copysign(isinf(s.x) ? 0 : s.x - trunc(s.x), s.x))
EXACT(max_magnitude, fabs(s.x) > fabs(s.y) ? s.x : fabs(s.y) > fabs(s.x) ? s.y : fmax(s.x, s.y))
EXACT(min_magnitude, fabs(s.x) < fabs(s.y) ? s.x : fabs(s.y) < fabs(s.x) ? s.y : fmin(s.x, s.y))
EXACT(with_sign, copysign(s.x, s.y))
EXACT(gamma_sign, s.x <= 0 && s.x == floor(s.x) ? 0 : s.x < 0 && fmod(floor(s.x), 2) != 0 ? -1 : 1)
EXACT(not_a_number, s.x + NAN)

static double fract_of(struct sample s, const struct format *format)
{
    double part = round_to_format(format, s.x - floor(s.x));
    if (s.x == 0 || isinf(s.x))
        return copysign(0, s.x);
    return part == 1 ? 1 - ldexp(0.5, -format->fraction_bits) : part;
}

static double next_after(struct sample s, const struct format *format)
{
    if (s.x == s.y || isunordered(s.x, s.y))
        return isnan(s.x) ? s.x : s.y;
    double next = nextafter(s.x, s.y);
    if (format == &double_format)
        return next;
    if (isinf(s.x))
        return copysign(ldexp(2 - ldexp(1, -format->fraction_bits), format->bias), s.x);
    double step = ldexp(1, last_place(format, ilogb(next)));
    return copysign(round_to_format(format, s.x + (s.y > s.x ? step : -step)), next);
}

static int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_si_div(result, 1, x, rounding);
}

/* MPFR's own gives +infinity for -0. */
static int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_sqrt(result, x, rounding);
    return reciprocal(result, result, rounding);
}

static int log_gamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign = 0;
    return mpfr_lgamma(result, &sign, x, rounding);
}

static int low_quotient(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    long quotient = 0;
    mpfr_remquo(result, &quotient, x, y, rounding);
    return mpfr_set_si(result, mpfr_nan_p(result) ? 0 : quotient % 128, rounding);
}

static int power_of_positive(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)
{
    if (!mpfr_nan_p(y))
        return mpfr_powr(result, x, y, rounding);
    return mpfr_set(result, y, rounding);
}

#define HALF(expression, ...) {"half_" expression, 8192, .float_only = true, __VA_ARGS__}
#define NATIVE(expression, bound, ...)                                                             \
    {"native_" expression, bound, .float_only = true, .ordinary_only = true, __VA_ARGS__}

const struct function functions[] = {
    {"acos(x)", 4, 2, .unary = mpfr_acos},
    {"acosh(x)", 4, 2, .unary = mpfr_acosh},
    {"acospi(x)", 5, 2, .unary = mpfr_acospi},
    {"asin(x)", 4, 2, .unary = mpfr_asin},
    {"asinh(x)", 4, 2, .unary = mpfr_asinh},
    {"asinpi(x)", 5, 2, .unary = mpfr_asinpi},
    {"atan(x)", 5, 2, .unary = mpfr_atan},
    {"atanh(x)", 5, 2, .unary = mpfr_atanh},
    {"atanpi(x)", 5, 2, .unary = mpfr_atanpi},
    {"cbrt(x)", 2, 2, .unary = mpfr_cbrt},
    {"cos(x)", 4, 2, 32, .unary = mpfr_cos},
    {"cosh(x)", 4, 2, .unary = mpfr_cosh},
    {"cospi(x)", 4, 2, .unary = mpfr_cospi},
    {"erf(x)", 16, 4, .unary = mpfr_erf},
    {"erfc(x)", 16, 4, .unary = mpfr_erfc},
    {"exp(x)", 3, 2, 128, .unary = mpfr_exp},
    {"exp2(x)", 3, 2, .unary = mpfr_exp2},
    {"exp10(x)", 3, 2, 256, .unary = mpfr_exp10},
    {"expm1(x)", 3, 2, .unary = mpfr_expm1},
    {"log(x)", 3, 2, .unary = mpfr_log},
    {"log2(x)", 3, 2, .unary = mpfr_log2},
    {"log10(x)", 3, 2, .unary = mpfr_log10},
    {"log1p(x)", 2, 2, .unary = mpfr_log1p},
    {"sin(x)", 4, 2, 32, .unary = mpfr_sin},
    {"sinh(x)", 4, 2, .unary = mpfr_sinh},
    {"sinpi(x)", 4, 2, .unary = mpfr_sinpi},
    {"tan(x)", 5, 2, .unary = mpfr_tan},
    {"tanh(x)", 5, 2, .unary = mpfr_tanh},
    {"tanpi(x)", 6, 2, .unary = mpfr_tanpi},
    {"rsqrt(x)", 2, 1, .unary = reciprocal_root},
    {"sqrt(x)", .unary = mpfr_sqrt},
    {"tgamma(x)", 16, 4, .unary = mpfr_gamma},
    {"lgamma(x)", 16, 4, .unary = log_gamma},
    {"(lgamma_r(x, &e), e)", .exact = gamma_sign, .integer = true},
    {"sincos(x, &w)", 4, 2, 32, .unary = mpfr_sin},
    {"(sincos(x, &w), w)", 4, 2, 32, .unary = mpfr_cos},
    {"atan2(x, y)", 6, 2, .binary = mpfr_atan2},
    {"atan2pi(x, y)", 6, 2, .binary = mpfr_atan2pi},
    {"hypot(x, y)", 4, 2, .binary = mpfr_hypot},
    {"pow(x, y)", 16, 4, 256, .binary = mpfr_pow},
    {"powr(x, y)", 16, 4, 256, .binary = power_of_positive},
    {"pown(x, n)", 16, 4, 256, .with_integer = mpfr_pow_si},
    {"rootn(x, n)", 16, 4, 256, .with_integer = mpfr_rootn_si},

    {"ceil(x)", .unary = mpfr_rint_ceil},
    {"floor(x)", .unary = mpfr_rint_floor},
    {"rint(x)", .unary = mpfr_rint_roundeven},
    {"round(x)", .unary = mpfr_rint_round},
    {"trunc(x)", .unary = mpfr_rint_trunc},
    {"fract(x, &w)", .exact = fract_of},
    {"(fract(x, &w), w)", .unary = mpfr_rint_floor},
    {"modf(x, &w)", .exact = modf_fraction},
    {"(modf(x, &w), w)", .unary = mpfr_rint_trunc},
    {"frexp(x, &e)", .exact = frexp_fraction},
    {"(frexp(x, &e), e)", .exact = frexp_exponent, .integer = true},
    {"ilogb(x)", .exact = integer_logb, .integer = true},
    {"logb(x)", .exact = real_logb},
    {"ldexp(x, n)", .with_integer = mpfr_mul_2si},
    {"fmod(x, y)", .binary = mpfr_fmod},
    {"remainder(x, y)", .binary = mpfr_remainder},
    {"remquo(x, y, &e)", .binary = mpfr_remainder},
    {"(remquo(x, y, &e), e)", .binary = low_quotient, .integer = true},
    {"fabs(x)", .unary = mpfr_abs},
    {"copysign(x, y)", .exact = with_sign},
    {"fdim(x, y)", .binary = mpfr_dim},
    {"fmax(x, y)", .binary = mpfr_max, .unsigned_zero = true},
    {"fmin(x, y)", .binary = mpfr_min, .unsigned_zero = true},
    {"maxmag(x, y)", .exact = max_magnitude, .unsigned_zero = true},
    {"minmag(x, y)", .exact = min_magnitude, .unsigned_zero = true},
    {"nextafter(x, y)", .exact = next_after},
    {"nan(AS_BITS(x))", .exact = not_a_number},
    {"fma(x, y, z)", .ternary = mpfr_fma},
    {"mad(x, (T)1, y)", .binary = mpfr_add},

    HALF("cos(x)", .unary = mpfr_cos),
    HALF("sin(x)", .unary = mpfr_sin),
    HALF("tan(x)", .unary = mpfr_tan),
    HALF("exp(x)", .unary = mpfr_exp),
    HALF("exp2(x)", .unary = mpfr_exp2),
    HALF("exp10(x)", .unary = mpfr_exp10),
    HALF("log(x)", .unary = mpfr_log),
    HALF("log2(x)", .unary = mpfr_log2),
    HALF("log10(x)", .unary = mpfr_log10),
    HALF("sqrt(x)", .unary = mpfr_sqrt),
    HALF("rsqrt(x)", .unary = reciprocal_root),
    HALF("recip(x)", .unary = reciprocal),
    HALF("divide(x, y)", .binary = mpfr_div),
    HALF("powr(x, y)", .binary = power_of_positive),

    NATIVE("cos(x)", 32, .unary = mpfr_cos),
    NATIVE("sin(x)", 32, .unary = mpfr_sin),
    NATIVE("tan(x)", 32, .unary = mpfr_tan),
    NATIVE("exp(x)", 128, .unary = mpfr_exp),
    NATIVE("exp2(x)", 3, .unary = mpfr_exp2),
    NATIVE("exp10(x)", 256, .unary = mpfr_exp10),
    NATIVE("log(x)", 32, .unary = mpfr_log),
    NATIVE("log2(x)", 32, .unary = mpfr_log2),
    NATIVE("log10(x)", 32, .unary = mpfr_log10),
    NATIVE("sqrt(x)", 4, .unary = mpfr_sqrt),
    NATIVE("rsqrt(x)", 5, .relaxed_bound = 6144, .unary = reciprocal_root),
    NATIVE("recip(x)", 4, .unary = reciprocal),
    NATIVE("divide(x, y)", 4, .binary = mpfr_div),
    NATIVE("powr(x, y)", 2048, .binary = power_of_positive),
};

const size_t function_count = sizeof functions / sizeof *functions;
