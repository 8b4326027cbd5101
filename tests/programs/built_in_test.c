/* The built-in kernels. Their inputs are small integers, so the right results are exact. */
#include "tests/programs/building.h"

enum { ROWS = 5, INNER = 37, COLUMNS = 19 };

static float values[INNER * COLUMNS];

static cl_program built_in(const char *names, cl_int expected)
{
    cl_int error;
    cl_program program =
        clCreateProgramWithBuiltInKernels(session.context, 1, &session.device, names, &error);
    assert_status(error, expected);
    return program;
}

/* Every input is `values`, and the output follows the inputs. */
static void run(const char *name, cl_uint input_count, size_t length_size, const size_t *global,
                float *results)
{
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = (float)(i * 7 % 11) - 4;
    cl_program program = built_in(name, CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_mem in = create_buffer(sizeof values, values), out = create_buffer(sizeof values, values);
    for (cl_uint i = 0; i < input_count; i++)
        SET_ARGUMENT(kernel, i, in);
    SET_ARGUMENT(kernel, input_count, out);
    assert_success(clSetKernelArg(kernel, input_count + 1, length_size, &(cl_ulong){INNER}));
    launch(kernel, input_count, global, NULL);
    read_buffer(out, sizeof values, results);
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
    assert_success(clReleaseProgram(program));
}

static void matrices_multiply(void **state)
{
    (void)state;
    float product[COUNT_OF(values)];
    run("weft_matrix_multiply", 2, sizeof(cl_uint), (size_t[]){COLUMNS, ROWS}, product);
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        float expected = 0;
        for (int k = 0; k < INNER; k++)
            expected += values[i / COLUMNS * INNER + k] * values[k * COLUMNS + i % COLUMNS];
        assert_true(product[i] == expected);
    }
}

static void rows_add_up(void **state)
{
    (void)state;
    float sums[COUNT_OF(values)], prefixes[COUNT_OF(values)];
    run("weft_sum", 1, sizeof(cl_ulong), &(size_t){COLUMNS}, sums);
    run("weft_prefix_sum", 1, sizeof(cl_ulong), &(size_t){COLUMNS}, prefixes);
    for (int row = 0; row < COLUMNS; row++) {
        float expected = 0;
        for (int i = row * INNER; i < (row + 1) * INNER; i++) {
            expected += values[i];
            assert_true(prefixes[i] == expected);
        }
        assert_true(sums[row] == expected);
    }
}

static void a_program_has_the_kernels_that_it_names(void **state)
{
    (void)state;
    char listed[256], names[256];
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_BUILT_IN_KERNELS, sizeof listed, listed, NULL));
    cl_program program = built_in(listed, CL_SUCCESS);
    assert_success(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
    assert_string_equal(names, listed);
    assert_status(try_build(program, NULL), CL_INVALID_OPERATION);
    assert_success(clReleaseProgram(program));
    program = built_in(" weft_sum; ", CL_SUCCESS);
    assert_null(clCreateKernel(program, "weft_prefix_sum", NULL));
    assert_success(clReleaseProgram(program));
    assert_null(built_in("weft_sum;weft", CL_INVALID_VALUE));
    assert_null(built_in("", CL_INVALID_VALUE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matrices_multiply),
        cmocka_unit_test(rows_add_up),
        cmocka_unit_test(a_program_has_the_kernels_that_it_names),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
