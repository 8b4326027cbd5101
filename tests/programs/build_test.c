/* clBuildProgram: options, source as people save it, diagnostics and the program's state. */
#include "tests/programs/building.h"
#include "tests/support/skipping.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define GIVES(expression) "kernel void k(global int *out) { *out = " expression "; }"

static void options_mean_what_people_write(void **state)
{
    (void)state;
    static const struct {
        const char *options, *source;
        int result;
    } cases[] = {
        {"-DX", GIVES("X"), 1},
        {" -D X=2\r\n\t-D Y=3 ", GIVES("X * Y"), 6},
        {"-DX=\"3 + 4\"", GIVES("X"), 7},
        {"-D S(x)=#x", GIVES("sizeof S(abc)"), 4},
        {"-D c=(float)-0.5", GIVES("c * -4"), 2},
        {"-DT=\\\"ab\\\" -DC='a'", GIVES("sizeof T + C"), 100},
        {"-DX=1 -U X", "#ifndef X\n" GIVES("5") "\n#endif", 5},
        {"", GIVES("__OPENCL_C_VERSION__ + __OPENCL_VERSION__ / 100 + __IMAGE_SUPPORT__"), 124},
        {"-cl-std=CL1.1 -g3 -w", GIVES("__OPENCL_C_VERSION__"), 110},
        {"-cl-std=cl2.0", GIVES("__OPENCL_C_VERSION__"), 200},
        {"-cl-std=CL3.0", GIVES("__opencl_c_fp64 + __opencl_c_subgroups"), 2},
        {"-cl-single-precision-constant", GIVES("sizeof 1.0"), 4},
        {"-cl-fast-relaxed-math -cl-mad-enable", GIVES("__FAST_RELAXED_MATH__"), 1},
        {"-cl-opt-disable -cl-strict-aliasing -cl-kernel-arg-info -cl-no-subgroup-ifp "
         "-cl-no-signed-zeros "
         "-cl-finite-math-only -cl-unsafe-math-optimizations -cl-uniform-work-group-size "
         "-cl-fp32-correctly-rounded-divide-sqrt",
         GIVES("max(8, *out)"), 8},
        {"", GIVES("as_int(as_float(*out + 4) * 0.5f)"), 2},
        {"-cl-denorms-are-zero", GIVES("as_int(as_float(*out + 4) * 0.5f)"), 0},
        {"-cl-std=CLC++", "template <int n> int twice() { return 2 * n; }" GIVES("twice<9>()"), 18},
        {"-cl-std=CLC++2021",
         "struct S { int v; S(int x) : v(x * x) {} }; global S s(6);" GIVES("s.v"), 36},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (result_of_source(cases[i].source, cases[i].options) != cases[i].result)
            fail_msg("wrong result with options '%s'", cases[i].options);
}

static void bad_options_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"-w -fplugin=x", "'-fplugin=x' is not an option"},
        {"kernel.cl", "'kernel.cl' is not an option"},
        {"-D", "'-D' needs a value"},
        {"-I \"\"", "'-I' needs a value"},
        {"-DX=\"a b", "closing quote"},
        {"-cl-std=CL9.9", "names none of"},
        {"-create-library", "only for clLinkProgram"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(try_source(GIVES("1"), cases[i][0]), CL_INVALID_BUILD_OPTIONS);
        assert_log_has(cases[i][1]);
        assert_message_has(cases[i][1]);
    }
}

static void faults_in_source_are_in_the_log(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\n" GIVES("missing"), "<source>:2:41: error: use of undeclared identifier 'missing'"},
        {"#include \"absent.h\"", "'absent.h' file not found"},
        {"int helper(int);" GIVES("helper(1)"), "'helper' is used but not defined"},
        {"extern constant int table[];" GIVES("table[1]"), "'table' is used but not defined"},
        {"kernel void k(void) { __asm__(\"nop\"); }", "inline assembly"},
        {"__attribute__((intel_reqd_sub_group_size(5)))" GIVES("1"), "sub-groups of 5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(try_source(cases[i][0], NULL), CL_BUILD_PROGRAM_FAILURE);
        assert_log_has(cases[i][1]);
    }
}

static void warnings_obey_their_options(void **state)
{
    (void)state;
    const char *source = "kernel void k(global int *a) { global float *b = a; *b = 1; }";
    for (int repeat = 0; repeat < 2; repeat++) {
        assert_success(try_source(source, NULL));
        assert_log_has("warning: incompatible pointer types");
    }
    assert_success(try_source(source, "-w"));
    assert_log_is_empty();
    assert_status(try_source(source, "-Werror"), CL_BUILD_PROGRAM_FAILURE);
    assert_success(try_source(GIVES("1"), "-Werror"));
    assert_log_is_empty();
}

static void source_builds_however_it_was_saved(void **state)
{
    (void)state;
    const char *pieces[] = {"\xEF\xBB\xBF#define A \\\r\n 40\r\n// caf\xE9\r\n",
                            "\xEF\xBB\xBF#define B 2\n", GIVES("A + B") "ignored"};
    const size_t lengths[] = {0, strlen(pieces[1]) + 1, strlen(pieces[2]) - strlen("ignored")};
    cl_program program = clCreateProgramWithSource(session.context, 3, pieces, lengths, NULL);
    assert_success(try_build(program, NULL));
    assert_string_equal(build_log(program), "");
    assert_int_equal(result_of(program), 42);
    assert_success(clReleaseProgram(program));
    assert_success(try_source("", NULL));
}

static void programs_may_use_the_names_of_the_c_library(void **state)
{
    (void)state;
    assert_int_equal(result_of_source("float sinf(float x) { return sin(x) + 3; }"
                                      "inline int one(void) { return 1; }" GIVES(
                                          "rint(sinf(*out + 1e10f) * 100) + one()"),
                                      NULL),
                     252);
    cl_kernel kernel =
        build_kernel("kernel void memset(global int *out) { *out = 9; }", NULL, "memset");
    int result = 0;
    cl_mem out = create_buffer(sizeof result, NULL);
    SET_ARGUMENT(kernel, 0, out);
    launch_1d(kernel, 1, 0);
    read_buffer(out, sizeof result, &result);
    assert_int_equal(result, 9);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

/* Few CPUs have an instruction to round a double to a half, or for fmod. */
static void machine_code_finds_its_helpers(void **state)
{
    (void)state;
    assert_int_equal(
        result_of_source("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" GIVES(
                             "(float)(half)(*out + 2049.001) + fmod(*out + 1e30, 7.0)"),
                         NULL),
        2050 + (int)fmod(1e30, 7));
}

static cl_build_status status_of(cl_program program)
{
    cl_build_status status;
    assert_success(clGetProgramBuildInfo(program, session.device, CL_PROGRAM_BUILD_STATUS,
                                         sizeof status, &status, NULL));
    return status;
}

static void note_status(cl_program program, void *status)
{
    *(cl_build_status *)status = status_of(program);
}

static void a_program_follows_its_builds(void **state)
{
    (void)state;
    cl_int error;
    char text[64];
    cl_build_status notified = CL_BUILD_NONE;
    cl_program program = program_of(GIVES("X") " kernel void other(void) {}");
    assert_int_equal(status_of(program), CL_BUILD_NONE);
    assert_null(clCreateKernel(program, "k", &error));
    assert_status(error, CL_INVALID_PROGRAM_EXECUTABLE);
    assert_status(clBuildProgram(program, 0, NULL, NULL, NULL, &notified), CL_INVALID_VALUE);
    assert_status(clBuildProgram(program, 1, NULL, NULL, NULL, NULL), CL_INVALID_VALUE);
    assert_status(clBuildProgram(program, 0, NULL, NULL, note_status, &notified),
                  CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(notified, CL_BUILD_ERROR);
    assert_success(clBuildProgram(program, 1, &session.device, "-DX=1", note_status, &notified));
    assert_int_equal(notified, CL_BUILD_SUCCESS);
    assert_success(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof text, text, NULL));
    assert_string_equal(text, "k;other");

    assert_null(clCreateKernel(program, "absent", &error));
    assert_status(error, CL_INVALID_KERNEL_NAME);
    cl_kernel kernels[2];
    assert_status(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
    assert_success(clCreateKernelsInProgram(program, 2, kernels, NULL));
    assert_status(try_build(program, "-DX=2"), CL_INVALID_OPERATION);
    assert_int_equal(result_of(program), 1);
    assert_success(clReleaseKernel(kernels[0]));
    assert_success(clReleaseKernel(kernels[1]));
    assert_success(try_build(program, "-DX=2"));
    assert_int_equal(result_of(program), 2);
    assert_success(clGetProgramBuildInfo(program, session.device, CL_PROGRAM_BUILD_OPTIONS,
                                         sizeof text, text, NULL));
    assert_string_equal(text, "-DX=2");
    assert_success(clReleaseProgram(program));
}

static void *build_and_run(void *number)
{
    char options[32];
    snprintf(options, sizeof options, "-DX=%d", *(int *)number);
    *(int *)number = result_of_source(GIVES("X * 10"), options);
    return NULL;
}

static void threads_build_side_by_side(void **state)
{
    (void)state;
    skip_if_emulated();
    enum { THREADS = 12 };
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i % 10;
        assert_int_equal(pthread_create(&threads[i], NULL, build_and_run, &numbers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(numbers[i], i % 10 * 10);
    }
    assert_success(clUnloadPlatformCompiler(session.platform));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_mean_what_people_write),
        cmocka_unit_test(bad_options_are_named),
        cmocka_unit_test(faults_in_source_are_in_the_log),
        cmocka_unit_test(warnings_obey_their_options),
        cmocka_unit_test(source_builds_however_it_was_saved),
        cmocka_unit_test(programs_may_use_the_names_of_the_c_library),
        cmocka_unit_test(machine_code_finds_its_helpers),
        cmocka_unit_test(a_program_follows_its_builds),
        cmocka_unit_test(threads_build_side_by_side),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
