/* Every math builtin, with its true value and its error bounds. */
#pragma once

#include "tests/math/samples.h"

#include <mpfr.h>
#include <stdbool.h>

struct function {
    /* The call in OpenCL C, on the fields of a sample. It may write to the number w and the integer
     * e. */
    const char *expression;
    /* The bounds are in ULPs. 0 asks for correct rounding. */
    double bound, half_bound;
    /* The bound under relaxed math, where that differs. */
    double relaxed_bound;
    bool float_only;
    bool ordinary_only; /* no promise for very large, very small or special numbers */
    bool unsigned_zero; /* either zero is right */
    bool integer;       /* the result is an int */

    /* One of the MPFR functions below gives the true value. */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*ternary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*with_integer)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);
    double (*exact)(struct sample, const struct format *);
};

extern const struct function functions[];
extern const size_t function_count;

static inline bool exists_for(const struct function *function, const struct format *format)
{
    return !function->float_only || format == &float_format;
}
