/* Builds one kernel for all formulas of an evaluation, and makes its operands. */
#include "formulas.h"

#include "base/buffer.h"
#include "tests/support/guarded.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct type types[TYPE_COUNT] = {
    {"char", 8, true, 0, 0},      {"uchar", 8, false, 0, 0},      {"short", 16, true, 0, 0},
    {"ushort", 16, false, 0, 0},  {"int", 32, true, 0, 0},        {"uint", 32, false, 0, 0},
    {"long", 64, true, 0, 0},     {"ulong", 64, false, 0, 0},     {"half", 16, true, 11, 15},
    {"float", 32, true, 24, 127}, {"double", 64, true, 53, 1023},
};

const struct type *integer_type(int bits, bool is_signed)
{
    return &types[2 * __builtin_ctz(bits / 8) + !is_signed];
}

long double highest(const struct type *type)
{
    if (type->digits)
        return ldexpl(2 - ldexpl(2, -type->digits), type->largest_exponent);
    return ldexpl(1, type->bits - type->is_signed) - 1;
}

long double lowest(const struct type *type)
{
    if (type->digits)
        return -highest(type);
    return type->is_signed ? -highest(type) - 1 : 0;
}

long double spacing(const struct type *type, long double value)
{
    long double exponent = fmaxl(logbl(value), 1 - type->largest_exponent);
    return ldexpl(2, (int)fminl(exponent, type->largest_exponent) - type->digits);
}

int vector_width_for(const struct type *type)
{
    static const int widths[] = {16, 8, 2, 3, 4, 3, 2, 4, 2, 3, 4};
    return widths[type - types];
}

static long double decode(const struct type *type, uint64_t bits)
{
    bits &= UINT64_MAX >> (64 - type->bits);
    bool negative = type->is_signed && bits >> (type->bits - 1);
    if (!type->digits)
        return (long double)bits - (negative ? ldexpl(1, type->bits) : 0);
    uint64_t unit = (uint64_t)1 << (type->digits - 1);
    uint64_t fraction = bits % unit;
    int field = (int)(bits / unit) & (2 * type->largest_exponent + 1);
    int exponent = (field ? field : 1) - type->largest_exponent - type->digits + 1;
    long double magnitude = ldexpl(fraction + (field ? unit : 0), exponent);
    if (field > 2 * type->largest_exponent)
        magnitude = fraction ? NAN : INFINITY;
    return negative ? -magnitude : magnitude;
}

/* Small values, and those around a power of two or halfway between two reals. */
static uint64_t integer_operand(uint64_t *seed, int bits)
{
    uint64_t power = (uint64_t)1 << random_below(seed, bits);
    uint64_t nudge = random_below(seed, 3) - 1;
    uint64_t choices[] = {
        nudge,
        ((uint64_t)1 << (bits - 1)) + nudge,
        power + nudge,
        -power + nudge,
        (random_next(seed) | 1) * power + nudge,
        random_next(seed) >> random_below(seed, 64),
        random_next(seed),
    };
    return choices[random_below(seed, COUNT_OF(choices))];
}

/* The exponents favour the ranges of the integers and of the narrower reals. NaNs are quiet. */
static uint64_t real_operand(uint64_t *seed, const struct type *type)
{
    int bias = type->largest_exponent;
    int exponents[] = {-bias, bias + 1, bias, -1, 0, 7, 15, 31, 63, 127, -127, -150};
    int exponent = exponents[random_below(seed, COUNT_OF(exponents))];
    if (random_below(seed, 2))
        exponent = (int)random_below(seed, 96) - 28;
    if (exponent < -bias || exponent > bias + 1)
        exponent = (int)random_below(seed, 2 * (uint64_t)bias) - bias;
    uint64_t unit = (uint64_t)1 << (type->digits - 1);
    uint64_t fraction = integer_operand(seed, type->digits) % unit;
    if (exponent > bias && fraction)
        fraction |= unit / 2;
    return random_below(seed, 2) << (type->bits - 1) | (exponent + bias) * unit | fraction;
}

static unsigned char operand_bytes[3][ELEMENTS * sizeof(uint64_t)];

struct evaluation *start_evaluation(const struct type *type, int width)
{
    static struct evaluation evaluation;
    evaluation.type = type;
    evaluation.width = width;
    evaluation.count = 0;
    long double *operands[] = {evaluation.a, evaluation.b, evaluation.c};
    uint64_t seed = width;
    size_t size = type->bits / 8;
    for (size_t i = 0; i < 3 * (size_t)ELEMENTS; i++) {
        uint64_t bits =
            type->digits ? real_operand(&seed, type) : integer_operand(&seed, type->bits);
        memcpy(&operand_bytes[i % 3][i / 3 * size], &bits, size);
        operands[i % 3][i / 3] = decode(type, bits);
    }
    return &evaluation;
}

void add_formula(struct evaluation *evaluation, const struct type *result, const char *format, ...)
{
    assert_true(evaluation->count < COUNT_OF(evaluation->formulas));
    struct formula *formula = &evaluation->formulas[evaluation->count++];
    formula->type = result;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(formula->expression, sizeof formula->expression, format, arguments);
    va_end(arguments);
    assert_in_range(length, 1, sizeof formula->expression - 1);
}

static const char preamble[] =
    "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
    "#define PASTE(a, b, c) a##b##c\n"
    "#define JOIN(a, b, c) PASTE(a, b, c)\n"
    "#define N(name) JOIN(name, WIDTH, )\n"
    "#define vload(i, from) (from)[i]\n"
    "#define vstore(value, i, to) (to)[i] = (value)\n"
    "kernel void run(global T *as, global T *bs, global T *cs, global ulong *out) {\n"
    "    size_t i = get_global_id(0);\n"
    "    N(T) a = N(vload)(i, as), b = N(vload)(i, bs), c = N(vload)(i, cs);\n";

static cl_kernel build_formulas(const struct evaluation *evaluation)
{
    struct buffer source = {0};
    buffer_print(&source, "#define T %s\n#define WIDTH %.0d\n%s", evaluation->type->name,
                 evaluation->width > 1 ? evaluation->width : 0, preamble);
    for (size_t i = 0; i < evaluation->count; i++) {
        const struct formula *formula = &evaluation->formulas[i];
        buffer_print(&source, "    N(vstore)((N(%s))(%s), i, (global %s *)(out + %zu));\n",
                     formula->type->name, formula->expression, formula->type->name, i * ELEMENTS);
    }
    buffer_print(&source, "}\n");
    cl_kernel kernel = build_kernel(source.data, "-cl-std=CL3.0", "run");
    buffer_finish(&source);
    return kernel;
}

void evaluate(struct evaluation *evaluation)
{
    static uint64_t results[COUNT_OF(evaluation->formulas)][ELEMENTS];
    cl_kernel kernel = build_formulas(evaluation);
    cl_mem buffers[4] = {[3] = create_buffer(sizeof results, NULL)};
    size_t operand_size = (size_t)ELEMENTS * evaluation->type->bits / 8;
    for (int i = 0; i < 3; i++)
        buffers[i] = create_guarded_buffer(operand_size, operand_bytes[i]);
    for (int i = 0; i < 4; i++)
        SET_ARGUMENT(kernel, i, buffers[i]);
    launch_1d(kernel, ELEMENTS / evaluation->width, 0);
    read_buffer(buffers[3], evaluation->count * sizeof *results, results);
    for (size_t i = 0; i < evaluation->count; i++) {
        struct formula *formula = &evaluation->formulas[i];
        size_t size = formula->type->bits / 8;
        for (size_t element = 0; element < ELEMENTS; element++) {
            uint64_t bits = 0;
            memcpy(&bits, (char *)results[i] + element * size, size);
            formula->results[element] = decode(formula->type, bits);
        }
    }
    for (int i = 0; i < 4; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
}

void assert_result(const struct evaluation *evaluation, size_t formula, size_t element,
                   long double expected, long double tolerance)
{
    const struct formula *checked = &evaluation->formulas[formula];
    long double got = checked->results[element];
    bool signs_matter = checked->type->digits && tolerance == 0;
    bool close = got == expected || fabsl(got - expected) <= tolerance;
    if (isnan(expected) ? isnan(got)
                        : close && (!signs_matter || !signbit(got) == !signbit(expected)))
        return;
    fail_msg("%s on %s, width %d, with a = %La, b = %La, c = %La: got %La, not %La",
             checked->expression, evaluation->type->name, evaluation->width, evaluation->a[element],
             evaluation->b[element], evaluation->c[element], got, expected);
}
