/* Conversions to the floating-point type T. Kernels round to nearest, so a directed conversion does
 * that, sees which way it went, and steps to the neighbour if it was the wrong way. */
#include "kernels/builtins/conversion.h"

enum direction { NEAREST, TOWARD_ZERO, UPWARD, DOWNWARD };

/* `above` and `below` say where `nearest` lies from the exact value. */
HELPER T redirect(T nearest, bool above, bool below, enum direction direction)
{
    SIGNED(T) bits = AS(SIGNED(T), nearest);
    SIGNED(T) upward = bits < 0 ? -1 : 1;
    bool up = direction == UPWARD || (direction == TOWARD_ZERO && bits < 0);
    bool down = direction == DOWNWARD || (direction == TOWARD_ZERO && bits >= 0);
    bits += (up & below) ? upward : 0;
    bits -= (down & above) ? upward : 0;
    return AS(T, bits);
}

#define NARROW_REAL(S)                                                                             \
    HELPER T narrow(S x, enum direction direction)                                                 \
    {                                                                                              \
        T nearest = x;                                                                             \
        return redirect(nearest, (S)nearest > x, (S)nearest < x, direction);                       \
    }

#define DIRECTED(S)                                                                                \
    CONVERSION(S, , narrow(x, NEAREST))                                                            \
    CONVERSION(S, _rte, narrow(x, NEAREST))                                                        \
    CONVERSION(S, _rtz, narrow(x, TOWARD_ZERO))                                                    \
    CONVERSION(S, _rtp, narrow(x, UPWARD))                                                         \
    CONVERSION(S, _rtn, narrow(x, DOWNWARD))

#if BITS(T) == 16

NARROW_REAL(float)

/* By way of a float that is rounded to odd, which a second rounding cannot get wrong. */
HELPER half narrow(double x, enum direction direction)
{
    float truncated = convert_float_rtz(x);
    return narrow(as_float(as_uint(truncated) | (truncated != x)), direction);
}

/* A float holds every integer that is within a half's range. */
#define NARROW_INTEGER(S)                                                                          \
    HELPER half narrow(S x, enum direction direction)                                              \
    {                                                                                              \
        return narrow((float)x, direction);                                                        \
    }

#else

/* Rounding may have reached the power of two that is just out of the integer's range. */
#define NARROW_INTEGER(S)                                                                          \
    HELPER T narrow(S x, enum direction direction)                                                 \
    {                                                                                              \
        T nearest = x;                                                                             \
        if (DIGITS(S) <= DIGITS(T))                                                                \
            return nearest;                                                                        \
        bool beyond = nearest >= (T)HIGHEST(S);                                                    \
        S back = beyond ? (T)0 : nearest;                                                          \
        return redirect(nearest, beyond | (back > x), !beyond & (back < x), direction);            \
    }

#endif

FOR_INTEGERS(NARROW_INTEGER)
FOR_INTEGERS(DIRECTED)
CAST_IN_EVERY_MODE(half, , )

#if BITS(T) == 16
DIRECTED(float)
DIRECTED(double)
#elif BITS(T) == 32
CAST_IN_EVERY_MODE(float, , )
NARROW_REAL(double)
DIRECTED(double)
#else
CAST_IN_EVERY_MODE(float, , )
CAST_IN_EVERY_MODE(double, , )
#endif
