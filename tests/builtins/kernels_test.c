/* Runs the kernels in kernels/, which check builtins against plain loops or known values. Each has
 * the parameters of check.h, and runs for some types and group shapes. */
#include "tests/support/guarded.h"
#include "tests/support/session.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUPS = 3, SCRATCH_BYTES = 1 << 16, MOST_KERNELS = 16 };

struct run {
    const char *file, *type;
    size_t local_size[2];
    const char *options;
    size_t missing_rows; /* of the last group */
};

static const struct run runs[] = {
    {"vectors", "uchar", {24, 1}, "-cl-std=CL1.2", 0},
    {"vectors", "float", {7, 1}, "-cl-std=CL3.0", 0},
    {"vectors", "long", {16, 1}, "-cl-std=CL2.0", 0},
    {"halves", "float", {32, 1}, "-cl-std=CL1.2", 0},
    {"halves", "double", {5, 1}, "-cl-std=CL3.0", 0},
    {"copies", "short", {24, 1}, "-cl-std=CL1.2", 0},
    {"copies", "double", {5, 3}, "-cl-std=CL3.0", 0},
    {"atomics", "int", {40, 1}, "-cl-std=CL3.0", 0},
    {"atomics", "ulong", {16, 2}, "-cl-std=CL2.0", 0},
    {"atomics", "float", {24, 1}, "-cl-std=CL3.0 -DREAL", 0},
    {"atomics", "double", {8, 3}, "-cl-std=CL2.0 -DREAL", 0},
    {"atomics", "half", {9, 1}, "-cl-std=CL3.0 -DREAL", 0},
    {"orders", "uint", {24, 1}, "-cl-std=CL3.0", 0},
    {"variables", "float", {24, 1}, "-cl-std=CL2.0", 0},
    {"work_groups", "int", {100, 1}, "-cl-std=CL3.0", 0},
    {"work_groups", "ulong", {1, 1}, "-cl-std=CL2.0", 0},
    {"work_groups", "float", {8, 9}, "-cl-std=CL3.0", 4},
    {"work_groups", "half", {24, 1}, "-cl-std=CL3.0", 0},
    {"sub_groups", "int", {40, 1}, "-cl-std=CL3.0", 0},
    {"sub_groups", "uchar", {5, 7}, "-cl-std=CL3.0", 3},
    {"sub_groups", "short", {40, 1}, "-cl-std=CL2.0 -DREQUIRED_LANES=32", 0},
    {"sub_groups", "double", {3, 1}, "-cl-std=CL3.0", 0},
    {"sub_groups", "half", {32, 1}, "-cl-std=CL3.0", 0},
    {"ballots", "uint", {43, 1}, "-cl-std=CL3.0", 0},
    {"ballots", "uint", {40, 1}, "-cl-std=CL3.0 -DREQUIRED_LANES=32", 0},
    {"ballots", "uint", {1, 1}, "-cl-std=CL3.0", 0},
    {"sub_groups", "int", {100, 1}, "-cl-std=CL3.0 -DREQUIRED_LANES=64", 0},
    {"wide_ballots", "uint", {55, 2}, "-cl-std=CL3.0 -DREQUIRED_LANES=64", 0},
    {"blocks", "uchar", {32, 1}, "-cl-std=CL3.0 -DSUFFIX=_uc", 0},
    {"blocks", "ushort", {64, 1}, "-cl-std=CL2.0 -DSUFFIX=_us -DREQUIRED_LANES=32", 0},
    {"blocks", "ulong", {8, 2}, "-cl-std=CL1.2 -DSUFFIX=_ul -DREQUIRED_LANES=4", 0},
    {"places", "int", {6, 4}, "-cl-std=CL3.0", 0},
};

static void run_kernel(const struct run *run, cl_kernel kernel)
{
    cl_int failed_line = 0;
    cl_mem failure = create_buffer(sizeof failed_line, &failed_line);
    cl_mem scratch = create_guarded_buffer(SCRATCH_BYTES, NULL);
    SET_ARGUMENT(kernel, 0, failure);
    SET_ARGUMENT(kernel, 1, scratch);
    size_t global_size[] = {run->local_size[0], GROUPS * run->local_size[1] - run->missing_rows};
    launch(kernel, 2, global_size, run->local_size);
    read_buffer(failure, sizeof failed_line, &failed_line);
    clReleaseMemObject(failure);
    clReleaseMemObject(scratch);
    clReleaseKernel(kernel);
    if (failed_line)
        fail_msg("%s.cl:%d does not hold for %s", run->file, failed_line, run->type);
}

static void run_file(void **state)
{
    const struct run *run = *state;
    char *source = NULL;
    assert_true(asprintf(&source,
                         "#define T %s\n#define SCRATCH_BYTES %d\n"
                         "#include \"" WEFT_SOURCE_FOLDER "/tests/builtins/kernels/%s.cl\"\n",
                         run->type, SCRATCH_BYTES, run->file) > 0);
    cl_program program = build_program(source, run->options);
    free(source);
    cl_kernel kernels[MOST_KERNELS];
    cl_uint count = 0;
    assert_success(clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &count));
    assert_true(count > 0);
    for (cl_uint i = 0; i < count; i++)
        run_kernel(run, kernels[i]);
    clReleaseProgram(program);
}

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(runs)];
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        tests[i] = (struct CMUnitTest){
            .name = runs[i].file, .test_func = run_file, .initial_state = (void *)&runs[i]};
    return cmocka_run_group_tests(tests, session_open, session_close);
}
