/* The kernels of kernels/traps.cl give what they give as C on the host, under the current settings.
 *
 *     vectorizer_trap_test [PATTERN]    only the kernels whose names match */
#include "cpus.h"
#include "tests/support/guarded.h"
#include "tests/support/session.h"
#include "tests/support/skipping.h"
#include "trap_words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define OPTIONS "-cl-std=CL3.0 -w -I \"" TRAPS_FOLDER "\""

enum { BYTES = TRAP_WORDS * sizeof(uint32_t) };

static cl_program program;
static uint32_t *far_words;
static cl_mem far_buffer; /* NULL on a machine with too little memory to allow it */

static int set_up(void **state)
{
    session_open(state);
    program = build_program(TRAPS_SOURCE, OPTIONS);
    far_words = trap_map_far();
    cl_int error;
    far_buffer =
        clCreateBuffer(session.context, CL_MEM_USE_HOST_PTR, trap_far_bytes(), far_words, &error);
    if (error != CL_INVALID_BUFFER_SIZE)
        assert_success(error);
    return 0;
}

static int tear_down(void **state)
{
    if (far_buffer)
        assert_success(clReleaseMemObject(far_buffer));
    assert_success(clReleaseProgram(program));
    munmap(far_words, trap_far_bytes());
    return session_close(state);
}

static void enqueue(const struct trap *trap, cl_mem out, cl_mem in, cl_mem far)
{
    const struct range *range = &trap->range;
    cl_int error, n = TRAP_WORDS;
    cl_kernel kernel = clCreateKernel(program, trap->name, &error);
    assert_success(error);
    SET_ARGUMENT(kernel, 0, out);
    SET_ARGUMENT(kernel, 1, in);
    SET_ARGUMENT(kernel, 2, far);
    SET_ARGUMENT(kernel, 3, n);
    cl_uint dimensions = 1 + (range->global_size[1] > 0) + (range->global_size[2] > 0);
    assert_success(
        clEnqueueNDRangeKernel(session.queue, kernel, dimensions, range->offset, range->global_size,
                               range->local_size[0] ? range->local_size : NULL, 0, NULL, NULL));
    assert_success(clReleaseKernel(kernel));
}

static void check(const struct trap *trap, enum arguments arguments)
{
    if (arguments == LARGE && !far_buffer)
        skip();
    struct trap_words words;
    trap_words_init(&words, trap, arguments, far_words);
    cl_mem out = create_guarded_buffer(BYTES, words.before);
    cl_mem in = create_guarded_buffer(BYTES, words.in);
    enqueue(trap, out, arguments == ALIASED ? out : in, arguments == LARGE ? far_buffer : NULL);
    uint32_t actual[TRAP_WORDS];
    read_buffer(out, BYTES, actual);
    assert_success(clReleaseMemObject(in));
    assert_success(clReleaseMemObject(out));
    trap_words_check(&words, trap, arguments, actual);
}

static void agrees_with_the_host(void **state)
{
    const struct trap *trap = *state;
    for (unsigned arguments = SMALL; arguments <= ALIASED; arguments *= 2)
        if (trap->arguments & arguments)
            check(trap, arguments);
}

static void name_may_be_longer_than_a_file_name(void **state)
{
    (void)state;
    char name[1500] = "", source[sizeof name + 64];
    memset(name, 'k', sizeof name - 1);
    snprintf(source, sizeof source, "kernel void %s(global int *out) { *out = 7; }", name);
    cl_kernel kernel = build_kernel(source, NULL, name);
    cl_int result = 0;
    cl_mem out = create_guarded_buffer(sizeof result, NULL);
    SET_ARGUMENT(kernel, 0, out);
    launch_1d(kernel, 1, 1);
    read_buffer(out, sizeof result, &result);
    assert_int_equal(result, 7);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
}

static void printf_happens_for_each_item(void **state)
{
    (void)state;
    cl_kernel kernel = build_kernel("#include \"printing.cl\"", OPTIONS, "print_from_some_items");
    cl_int n = 77;
    SET_ARGUMENT(kernel, 0, n);
    FILE *capture = tmpfile();
    int saved = dup(STDOUT_FILENO);
    if (!capture || saved < 0)
        abort();
    fflush(stdout);
    dup2(fileno(capture), STDOUT_FILENO);
    launch_1d(kernel, 60, 60);
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    char text[256] = "";
    assert_true(pread(fileno(capture), text, sizeof text - 1, 0) > 0);
    fclose(capture);
    assert_string_equal(text, "77;77;77;-50,0,50 100.0,0.5 50,100,150,200,250,300,350,5000000000");
    assert_success(clReleaseKernel(kernel));
}

int main(int count, char **arguments)
{
    if (!named_cpu_is_runnable())
        return EXIT_SKIPPED;
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    struct CMUnitTest tests[trap_count + 2];
    for (size_t i = 0; i < trap_count; i++)
        tests[i] = (struct CMUnitTest){.name = traps[i].name,
                                       .test_func = agrees_with_the_host,
                                       .initial_state = (void *)&traps[i]};
    tests[trap_count] = (struct CMUnitTest)cmocka_unit_test(printf_happens_for_each_item);
    tests[trap_count + 1] =
        (struct CMUnitTest)cmocka_unit_test(name_may_be_longer_than_a_file_name);
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
