/* The range and precision of each scalar type. */
#pragma once

#include "kernels/builtins/overloads.h"

/* An integer type's limits, as a long and a ulong. */
#define LOWEST(type) (IS_SIGNED(type) ? LONG_MIN >> (64 - BITS(type)) : 0)
#define HIGHEST(type) (ULONG_MAX >> (64 - BITS(type) + IS_SIGNED(type)))

/* The values that no other lies below or above, of any type. */
#define BOTTOM(type) (IS_REAL(type) ? (type) - INFINITY : (type)LOWEST(type))
#define TOP(type) (IS_REAL(type) ? (type)INFINITY : (type)HIGHEST(type))

/* How many binary digits of an integer the type holds exactly. */
#define DIGITS(type) (IS_REAL(type) ? JOIN(REAL_DIGITS_, BITS(type)) : BITS(type) - IS_SIGNED(type))
#define REAL_DIGITS_8 0
#define REAL_DIGITS_16 HALF_MANT_DIG
#define REAL_DIGITS_32 FLT_MANT_DIG
#define REAL_DIGITS_64 DBL_MANT_DIG

/* The type that a formula is evaluated in: few CPUs have arithmetic on halves. */
#define WORKING(type) JOIN(WORKING_, type)
#define WORKING_half float
#define WORKING_float float
#define WORKING_double double
