/* Compares every math builtin with MPFR, by default, with subnormals flushed and with relaxed math.
 *
 *     math_accuracy_test [SAMPLES]
 *
 * Given a number of seeded samples, it also prints the largest errors. */
#include "tests/math/functions.h"
#include "tests/support/session.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum mode { DEFAULT, FLUSHING, RELAXED, MODE_COUNT };
static const char *const mode_options[MODE_COUNT] = {"", "-cl-denorms-are-zero",
                                                     "-cl-unsafe-math-optimizations"};

enum {
    FUNCTIONS_PER_KERNEL = 16,
    PRECISION = 80,
    EXACT_PRECISION = 3200, /* holds any fused sum of doubles */
};

static size_t seeded_samples = 1024;
static bool prints_errors;

/* Kernels read floats as floats, since a conversion would flush them, and widen their results. */
struct trial {
    const struct format *format;
    struct sample *samples;
    size_t count;
    cl_mem reals, integers, results;
};

static struct trial trial_create(const struct format *format)
{
    struct trial trial = {.format = format};
    trial.samples = make_samples(format, seeded_samples, &trial.count);
    size_t count = trial.count;
    void *reals = calloc(3 * count, sizeof(double));
    int *integers = calloc(count, sizeof(int));
    for (size_t i = 0; i < 3 * count; i++) {
        struct sample s = trial.samples[i % count];
        double value = (double[]){s.x, s.y, s.z}[i / count];
        if (format == &double_format)
            ((double *)reals)[i] = value;
        else
            ((float *)reals)[i] = (float)value;
        integers[i % count] = s.n;
    }
    trial.reals = create_buffer(3 * count * sizeof(double), reals);
    trial.integers = create_buffer(count * sizeof(int), integers);
    trial.results = create_buffer(FUNCTIONS_PER_KERNEL * count * sizeof(double), NULL);
    free(reals);
    free(integers);
    return trial;
}

static void trial_destroy(struct trial *trial)
{
    assert_success(clReleaseMemObject(trial->reals));
    assert_success(clReleaseMemObject(trial->integers));
    assert_success(clReleaseMemObject(trial->results));
    free(trial->samples);
}

static char *kernel_source(const struct format *format, size_t first, size_t end)
{
    char *source = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&source, &size);
    assert_non_null(text);
    fprintf(
        text,
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "typedef %s T;\n"
        "#define AS_BITS as_%s\n"
        "kernel void run(global double *out, global const %s *in, global const int *integers) {\n"
        "    size_t i = get_global_id(0), count = get_global_size(0);\n"
        "    T x = in[i], y = in[count + i], z = in[2 * count + i], w;\n"
        "    int n = integers[i], e;\n",
        format->name, format->bits_type, format == &double_format ? "double" : "float");
    for (size_t f = first; f < end; f++)
        if (exists_for(&functions[f], format))
            fprintf(text, "    out[%zu * count + i] = %s;\n", f - first, functions[f].expression);
    fputs("}\n", text);
    assert_int_equal(fclose(text), 0);
    return source;
}

/* The results of some functions, a row for each, in a block to free. */
static double *run_functions(const struct trial *trial, size_t first, size_t end, enum mode mode)
{
    char *source = kernel_source(trial->format, first, end);
    cl_kernel kernel = build_kernel(source, mode_options[mode], "run");
    SET_ARGUMENT(kernel, 0, trial->results);
    SET_ARGUMENT(kernel, 1, trial->reals);
    SET_ARGUMENT(kernel, 2, trial->integers);
    launch_1d(kernel, trial->count, 0);
    size_t size = FUNCTIONS_PER_KERNEL * trial->count * sizeof(double);
    double *results = malloc(size);
    read_buffer(trial->results, size, results);
    assert_success(clReleaseKernel(kernel));
    free(source);
    return results;
}

/* A true value is `nearest` + `offset` ULPs, each of 2^`place`. */
struct truth {
    double nearest, offset;
    int place;
};

static void evaluate(mpfr_t value, const struct function *f, struct sample s,
                     const struct format *format)
{
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(z, 53);
    mpfr_set_d(x, s.x, MPFR_RNDN);
    mpfr_set_d(y, s.y, MPFR_RNDN);
    mpfr_set_d(z, s.z, MPFR_RNDN);
    if (f->unary)
        f->unary(value, x, MPFR_RNDN);
    else if (f->binary)
        f->binary(value, x, y, MPFR_RNDN);
    else if (f->ternary)
        f->ternary(value, x, y, z, MPFR_RNDN);
    else if (f->with_integer)
        f->with_integer(value, x, s.n, MPFR_RNDN);
    else
        mpfr_set_d(value, f->exact(s, format), MPFR_RNDN);
}

static struct truth find_truth(const struct function *f, struct sample s,
                               const struct format *format)
{
    mpfr_t value;
    mpfr_init2(value, f->bound == 0 ? EXACT_PRECISION : PRECISION);
    evaluate(value, f, s, format);
    struct truth truth = {.nearest = mpfr_get_d(value, MPFR_RNDN)};
    if (mpfr_regular_p(value) && !f->integer) {
        MPFR_DECL_INIT(whole, PRECISION);
        truth.place = last_place(format, mpfr_get_exp(value) - 1);
        mpfr_mul_2si(value, value, -truth.place, MPFR_RNDN);
        mpfr_roundeven(whole, value);
        mpfr_sub(value, value, whole, MPFR_RNDN);
        truth.nearest = round_to_format(format, ldexp(mpfr_get_d(whole, MPFR_RNDN), truth.place));
        truth.offset = mpfr_get_d(value, MPFR_RNDN);
    }
    mpfr_clear(value);
    return truth;
}

/* The error is in ULPs. An infinite result counts as the first number past the format's range. */
static double error_of(double result, struct truth truth, const struct format *format,
                       bool signed_zero)
{
    if (isnan(result) || isnan(truth.nearest))
        return isnan(result) && isnan(truth.nearest) ? 0 : INFINITY;
    if (isinf(truth.nearest))
        return result == truth.nearest ? 0 : INFINITY;
    if (truth.nearest == 0 && truth.offset == 0)
        return result == 0 && (!signed_zero || !signbit(result) == !signbit(truth.nearest))
                   ? 0
                   : INFINITY;
    double places = isinf(result) ? ldexp(copysign(1, result), format->bias + 1 - truth.place)
                                  : ldexp(result, -truth.place);
    return fabs(places - ldexp(truth.nearest, -truth.place) - truth.offset);
}

static double bound_of(const struct function *f, const struct format *format, enum mode mode)
{
    if (format == &half_format)
        return f->half_bound;
    return mode == RELAXED && f->relaxed_bound != 0 ? f->relaxed_bound : f->bound;
}

static bool is_subnormal(double x, const struct format *format)
{
    return x != 0 && fabs(x) < smallest_normal(format);
}

static bool is_between(double x, double low, double high)
{
    return fabs(x) >= low && fabs(x) <= high;
}

static bool is_ordinary(struct sample s, struct truth truth)
{
    return is_between(s.x, 0x1p-60, 100) && is_between(s.y, 0x1p-60, 0x1p60) &&
           is_between(s.z, 0x1p-60, 0x1p60) && is_between(truth.nearest, 0x1p-120, 0x1p120);
}

/* One result of one function. */
struct outcome {
    const struct function *function;
    const struct format *format;
    enum mode mode;
    struct sample sample;
    double result;
};

static double judged_error(const struct outcome *o, struct truth truth)
{
    const struct function *f = o->function;
    double bound = bound_of(f, o->format, o->mode);
    if ((o->mode == RELAXED || f->ordinary_only) && !is_ordinary(o->sample, truth))
        return 0;
    if (o->mode == FLUSHING && o->result == 0 &&
        fabs(truth.nearest) <=
            smallest_normal(o->format) + ldexp(bound, last_place(o->format, -o->format->bias)))
        return 0;
    if (bound == 0)
        truth.offset = 0;
    return error_of(o->result, truth, o->format, o->mode == DEFAULT && !f->unsigned_zero);
}

/* With flushing, any of the subnormal operands may have counted as zero. */
static bool flushing_explains(const struct outcome *o)
{
    for (unsigned flushed = 1; o->mode == FLUSHING && flushed < 8; flushed++) {
        struct sample s = o->sample;
        double *operands[] = {&s.x, &s.y, &s.z};
        for (size_t i = 0; i < COUNT_OF(operands); i++)
            if (flushed >> i & 1 && is_subnormal(*operands[i], o->format))
                *operands[i] = copysign(0, *operands[i]);
        if (judged_error(o, find_truth(o->function, s, o->format)) <=
            bound_of(o->function, o->format, o->mode))
            return true;
    }
    return false;
}

/* Prints the first fault in each mode, and returns their number. */
static int check_function(const struct trial *trial, const struct function *f,
                          double *const results[MODE_COUNT], size_t row)
{
    double worst[MODE_COUNT] = {0};
    int faults = 0;
    for (size_t i = 0; i < trial->count; i++) {
        struct sample s = trial->samples[i];
        struct truth truth = find_truth(f, s, trial->format);
        for (enum mode mode = DEFAULT; mode < MODE_COUNT && results[mode]; mode++) {
            struct outcome o = {f, trial->format, mode, s, results[mode][row * trial->count + i]};
            double error = judged_error(&o, truth), bound = bound_of(f, trial->format, mode);
            if (error > bound && flushing_explains(&o))
                continue;
            if (error > bound && worst[mode] <= bound) {
                print_error("%s %s %s: x %a, y %a, z %a, n %d gives %a for %a, %g ULP off\n",
                            trial->format->name, f->expression, mode_options[mode], s.x, s.y, s.z,
                            s.n, o.result, truth.nearest, error);
                faults++;
            }
            worst[mode] = fmax(worst[mode], error);
        }
    }
    if (prints_errors && f->bound != 0)
        print_message("%-6s %-22s %8.2f ULP, relaxed %8.2f\n", trial->format->name, f->expression,
                      worst[DEFAULT], results[RELAXED] ? worst[RELAXED] : NAN);
    return faults;
}

/* `modes` counts the modes that apply to the format. */
static void check_format(const struct format *format, enum mode modes)
{
    struct trial trial = trial_create(format);
    int faults = 0;
    for (size_t first = 0; first < function_count; first += FUNCTIONS_PER_KERNEL) {
        size_t end = first + FUNCTIONS_PER_KERNEL;
        end = end < function_count ? end : function_count;
        double *results[MODE_COUNT] = {0};
        for (enum mode mode = DEFAULT; mode < modes; mode++)
            results[mode] = run_functions(&trial, first, end, mode);
        for (size_t f = first; f < end; f++)
            if (exists_for(&functions[f], format))
                faults += check_function(&trial, &functions[f], results, f - first);
        for (enum mode mode = DEFAULT; mode < modes; mode++)
            free(results[mode]);
    }
    trial_destroy(&trial);
    assert_int_equal(faults, 0);
}

static void half_is_within_bounds(void **state)
{
    (void)state;
    check_format(&half_format, DEFAULT + 1);
}

static void float_is_within_bounds(void **state)
{
    (void)state;
    check_format(&float_format, RELAXED + 1);
}

static void double_is_within_bounds(void **state)
{
    (void)state;
    check_format(&double_format, FLUSHING + 1);
}

int main(int argc, char **argv)
{
    prints_errors = argc > 1;
    if (prints_errors)
        seeded_samples = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(float_is_within_bounds),
        cmocka_unit_test(double_is_within_bounds),
        cmocka_unit_test(half_is_within_bounds),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
