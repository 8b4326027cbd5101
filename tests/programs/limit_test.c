/* At a stated limit a program works, and past it the call fails and names the limit. */
#include "driver/object/limits.h"
#include "tests/programs/building.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void source_past_the_limit_is_refused(void **state)
{
    (void)state;
    enum { PIECE_BYTES = 1 << 20, PIECES = LIMIT_SOURCE_BYTES / PIECE_BYTES + 1 };
    static char piece[PIECE_BYTES + 1];
    memset(piece, ' ', PIECE_BYTES);
    const char *pieces[PIECES];
    for (size_t i = 0; i < PIECES; i++)
        pieces[i] = piece;
    cl_int status;
    assert_null(clCreateProgramWithSource(session.context, PIECES, pieces, NULL, &status));
    assert_status(status, CL_OUT_OF_RESOURCES);
    assert_message_has("limit of 256 MiB");
}

static const char *nested(int depth)
{
    static char source[8192];
    char *end = stpcpy(source, "kernel void k(global int *out) { *out = ");
    end = stpcpy((char *)memset(end, '(', depth) + depth, "7");
    stpcpy((char *)memset(end, ')', depth) + depth, "; }");
    return source;
}

static void brackets_nest_up_to_the_limit(void **state)
{
    (void)state;
    assert_int_equal(result_of_source(nested(2048), NULL), 7);
    assert_status(try_source(nested(2049), NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("maximum of 2048");
}

static void arguments_past_the_limit_are_refused(void **state)
{
    (void)state;
    const char *source = "struct s { char bytes[N]; }; kernel void k(struct s large) {}";
    assert_success(try_source(source, "-DN=1<<20"));
    assert_status(try_source(source, "-DN=(1<<20)+1"), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("1 MiB");
}

static void variables_are_aligned_up_to_the_limit(void **state)
{
    (void)state;
    static const char *const spaces[] = {"local", "static global"};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        char source[256];
        snprintf(source, sizeof source,
                 "kernel void k(global int *out) { %s char aligned __attribute__((aligned(N)));"
                 "volatile size_t address = (size_t)&aligned; *out = 7 + address %% N; }",
                 spaces[i]);
        assert_int_equal(result_of_source(source, "-cl-std=CL3.0 -DN=4096"), 7);
        assert_status(try_source(source, "-cl-std=CL3.0 -DN=8192"), CL_BUILD_PROGRAM_FAILURE);
        assert_log_has("limit of 4096 bytes");
    }
}

/* Every work-item whose id has its low 32 bits below 3 leaves a mark. */
static void a_range_may_pass_32_bits(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("kernel void k(global ulong *out) {"
                                    "    size_t id = get_global_id(0);"
                                    "    if ((uint)id < 3) out[(id >> 32) * 3 + (uint)id] += id; }",
                                    NULL, "k");
    const cl_ulong past = 1ULL << 32, expected[] = {0, 1, 2, past, past + 1, 0};
    cl_ulong marks[COUNT_OF(expected)] = {0};
    cl_mem out = create_buffer(sizeof marks, marks);
    SET_ARGUMENT(kernel, 0, out);
    launch_1d(kernel, past + 2, 0);
    read_buffer(out, sizeof marks, marks);
    assert_memory_equal(marks, expected, sizeof marks);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static void a_buffer_past_the_limit_is_refused(void **state)
{
    (void)state;
    cl_ulong most;
    assert_success(
        clGetDeviceInfo(session.device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof most, &most, NULL));
    cl_int status;
    assert_null(clCreateBuffer(session.context, 0, most + 1, NULL, &status));
    assert_status(status, CL_INVALID_BUFFER_SIZE);
    char number[32];
    snprintf(number, sizeof number, "%llu", (unsigned long long)most);
    assert_message_has(number);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_past_the_limit_is_refused),
        cmocka_unit_test(brackets_nest_up_to_the_limit),
        cmocka_unit_test(arguments_past_the_limit_are_refused),
        cmocka_unit_test(variables_are_aligned_up_to_the_limit),
        cmocka_unit_test(a_range_may_pass_32_bits),
        cmocka_unit_test(a_buffer_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
