/* The routines that LLVM's code calls where the CPU has no instruction, for systems without a
 * libgcc of the same convention. Their names hold GCC's modes: si, di and ti for integers of 32, 64
 * and 128 bits, and hf, sf, df and tf for reals of 16 to 128. */
#include "kernels/helpers/soft_float.h"

/* NOLINTBEGIN(bugprone-reserved-identifier) */

typedef int32_t si;
typedef int64_t di;
typedef __int128 ti;
typedef uint32_t unsigned_si;
typedef uint64_t unsigned_di;
typedef bits unsigned_ti;

/* Neither system has a C type for a quad. LLVM passes one like a vector. */
typedef uint64_t quad __attribute__((vector_size(16)));

#define REAL(mode, type, format)                                                                   \
    typedef type mode;                                                                             \
    union mode##_bits {                                                                            \
        bits packed;                                                                               \
        type value;                                                                                \
    };                                                                                             \
    static struct real from_##mode(type value)                                                     \
    {                                                                                              \
        union mode##_bits both = {0};                                                              \
        both.value = value;                                                                        \
        return unpack(format, both.packed);                                                        \
    }                                                                                              \
    static type to_##mode(struct real real)                                                        \
    {                                                                                              \
        return (union mode##_bits){pack(format, real)}.value;                                      \
    }

REAL(hf, _Float16, HALF)
REAL(sf, float, SINGLE)
REAL(df, double, DOUBLE)
REAL(tf, quad, QUAD)

#define ROUTINE(result, name, parameters, value)                                                   \
    result name parameters                                                                         \
    {                                                                                              \
        return value;                                                                              \
    }

#define BETWEEN_REALS(narrow, wide)                                                                \
    ROUTINE(wide, __extend##narrow##wide##2, (narrow x), to_##wide(from_##narrow(x)))              \
    ROUTINE(narrow, __trunc##wide##narrow##2, (wide x), to_##narrow(from_##wide(x)))

BETWEEN_REALS(hf, sf)
BETWEEN_REALS(hf, df)
BETWEEN_REALS(hf, tf)
BETWEEN_REALS(sf, tf)
BETWEEN_REALS(df, tf)

static bits magnitude(ti x)
{
    return x < 0 ? -(bits)x : (bits)x;
}

#define WITH_INTEGER(real, integer)                                                                \
    ROUTINE(integer, __fix##real##integer, (real x), real_truncate(from_##real(x)))                \
    ROUTINE(unsigned_##integer, __fixuns##real##integer, (real x), real_truncate(from_##real(x)))  \
    ROUTINE(real, __float##integer##real, (integer x), to_##real(real_of(x < 0, magnitude(x), 0)))
#define FROM_UNSIGNED(real, integer)                                                               \
    ROUTINE(real, __floatun##integer##real, (unsigned_##integer x), to_##real(real_of(false, x, 0)))

WITH_INTEGER(hf, ti)
WITH_INTEGER(sf, ti)
WITH_INTEGER(df, ti)
WITH_INTEGER(tf, ti)
WITH_INTEGER(tf, di)
WITH_INTEGER(tf, si)
FROM_UNSIGNED(hf, ti)
FROM_UNSIGNED(sf, ti)
FROM_UNSIGNED(df, ti)
FROM_UNSIGNED(tf, di)
FROM_UNSIGNED(tf, si)

/* LLVM 22 passes this one's argument in two registers on Windows too, against the convention. */
ROUTINE(tf, __floatuntitf, (uint64_t low, uint64_t high),
        to_tf(real_of(false, (bits)high << 64 | low, 0)))

ROUTINE(tf, __addtf3, (tf a, tf b), to_tf(real_add(from_tf(a), from_tf(b))))
ROUTINE(tf, __subtf3, (tf a, tf b), to_tf(real_add(from_tf(a), real_negate(from_tf(b)))))
ROUTINE(tf, __multf3, (tf a, tf b), to_tf(real_multiply(from_tf(a), from_tf(b))))
ROUTINE(tf, __divtf3, (tf a, tf b), to_tf(real_divide(from_tf(a), from_tf(b))))
ROUTINE(tf, sqrtl, (tf a), to_tf(real_root(from_tf(a))))

/* The caller compares the result with 0 in the way that the name says. */
#define COMPARISON(name, unordered)                                                                \
    ROUTINE(di, __##name##tf2, (tf a, tf b), real_compare(from_tf(a), from_tf(b), unordered))

COMPARISON(eq, 1)
COMPARISON(ne, 1)
COMPARISON(lt, 1)
COMPARISON(le, 1)
COMPARISON(gt, -1)
COMPARISON(ge, -1)
ROUTINE(di, __unordtf2, (tf a, tf b), real_compare(from_tf(a), from_tf(b), 2) == 2)

bits __udivti3(bits a, bits b)
{
    if (!((a | b) >> 64))
        return (uint64_t)a / (uint64_t)b;
    bits quotient = 0;
    for (int i = 127; i >= 0; i--)
        if (a >> i >= b) {
            a -= b << i;
            quotient |= (bits)1 << i;
        }
    return quotient;
}

ti __divti3(ti a, ti b)
{
    bits quotient = __udivti3(magnitude(a), magnitude(b));
    return (ti)((a < 0) != (b < 0) ? -quotient : quotient);
}

ROUTINE(bits, __umodti3, (bits a, bits b), a - b * __udivti3(a, b))
ROUTINE(ti, __modti3, (ti a, ti b), (bits)a - (bits)b * (bits)__divti3(a, b))

/* NOLINTEND(bugprone-reserved-identifier) */
