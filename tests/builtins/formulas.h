/* Evaluates OpenCL C expressions on the device, over edge and seeded random values of a type. Every
 * value of every type is held exactly in a long double. */
#pragma once

#include "tests/support/session.h"

#include <stdbool.h>

struct type {
    const char *name;
    int bits;
    bool is_signed;
    int digits;           /* of a real's significand; 0 for an integer */
    int largest_exponent; /* of a real */
};

enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE, TYPE_COUNT };
extern const struct type types[TYPE_COUNT];

const struct type *integer_type(int bits, bool is_signed);
long double lowest(const struct type *type);
long double highest(const struct type *type);
/* The gap between the reals of `type` around `value`. */
long double spacing(const struct type *type, long double value);

/* Every vector width divides this. */
enum { ELEMENTS = 48 * 24 };

/* The operands are a, b and c. N(name) appends the vector width to a name, and T is the scalar
 * type.
 */
struct formula {
    char expression[128];
    const struct type *type; /* of its result's components */
    long double results[ELEMENTS];
};

struct evaluation {
    const struct type *type;
    int width;
    long double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];
    size_t count;
    struct formula formulas[96];
};

/* The evaluation lasts until the next one starts. */
struct evaluation *start_evaluation(const struct type *type, int width);
__attribute__((format(printf, 3, 4))) void
add_formula(struct evaluation *evaluation, const struct type *result, const char *format, ...);
void evaluate(struct evaluation *evaluation);

/* A tolerance of 0 also compares the signs of zeros. */
void assert_result(const struct evaluation *evaluation, size_t formula, size_t element,
                   long double expected, long double tolerance);

/* A width that differs from type to type, so that all are tried without trying all pairs. */
int vector_width_for(const struct type *type);
