/* asin, acos, atan and atan2, in radians and in half turns. The helpers take the size of a half
 * turn in the result's unit: pi or 1. */
#include "kernels/builtins/math/trigonometric.h"

HELPER T in_unit(T radians, T half_turn)
{
    return half_turn == 1 ? radians * INVERSE_PI : radians;
}

/* asin a up to 1/2. Above that, asin(sqrt((1 - a) / 2)), which is half of acos a. */
HELPER T folded_arcsine(T a, T half_turn)
{
    T z = at_most(a * a, multiply_add(a, -HALF, HALF));
    T s = a > HALF ? square_root(z) : a;
    return in_unit(multiply_add(s * z, asin_terms(z), s), half_turn);
}

HELPER T arcsine(T x, T half_turn)
{
    T a = absolute(x), angle = folded_arcsine(a, half_turn);
    return with_sign_of(a > HALF ? multiply_add(angle, -2, half_turn / 2) : angle, x);
}

HELPER T arccosine(T x, T half_turn)
{
    T a = absolute(x), angle = with_sign_of(folded_arcsine(a, half_turn), x);
    return a > HALF ? multiply_add(angle, 2, has_sign(x) ? half_turn : 0) : half_turn / 2 - angle;
}

/* The angle of a slope between 0 and 1, measured from the y axis if `steep`. The rounding of
 * pi / 2 would add a third of an ULP, so it is made good among the small terms. */
HELPER T slope_angle(T slope, bool steep, T half_turn)
{
    T z = slope * slope;
    T excess = steep && half_turn != 1 ? (PI - PI_HIGH - PI_LOW) / 2 : 0;
    T angle = in_unit(slope + multiply_add(slope * z, atan_terms(z), excess), half_turn);
    return steep ? half_turn / 2 - angle : angle;
}

HELPER T arctangent(T x, T half_turn)
{
    T a = absolute(x);
    return with_sign_of(slope_angle(at_most(a, 1 / a), a > 1, half_turn), x);
}

/* The angle of a point, whose coordinates come in the order that atan2 takes them. */
HELPER T arctangent(T up, T across, T half_turn)
{
    T rise = absolute(up), run = absolute(across);
    T slope = at_most(rise, run) / at_least(run, rise);
    T angle = slope_angle(slope, rise > run, half_turn);
    /* Two zeros and two infinities have no quotient. */
    angle = rise == run ? (run == 0 ? 0 : half_turn / 4) : angle;
    return with_sign_of(has_sign(across) ? half_turn - angle : angle, up);
}

UNARY(T, asin, arcsine(x, PI))
UNARY(T, acos, arccosine(x, PI))
UNARY(T, atan, arctangent(x, PI))
BINARY(T, atan2, arctangent(x, y, PI))
UNARY(T, asinpi, arcsine(x, 1))
UNARY(T, acospi, arccosine(x, 1))
UNARY(T, atanpi, arctangent(x, 1))
BINARY(T, atan2pi, arctangent(x, y, 1))
