/* The driver inside a host: it suits the host's threads, and leaves its process as it found it. */
#include "tests/programs/building.h"
#include "tests/support/heap.h"
#include "tests/support/sanitized.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

struct process_state {
    void (*handlers[NSIG])(int);
    bool is_blocked[NSIG];
    struct rlimit limits[RLIM_NLIMITS];
    cpu_set_t cpus;
    int rounding, exceptions;
    size_t variable_count;
    char folder[PATH_MAX], locale[64];
};

static void observe(struct process_state *state)
{
    memset(state, 0, sizeof *state);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        state->handlers[number] = action.sa_handler;
        state->is_blocked[number] = sigismember(&blocked, number) == 1;
    }
    for (int resource = 0; resource < RLIM_NLIMITS; resource++)
        getrlimit(resource, &state->limits[resource]);
    sched_getaffinity(0, sizeof state->cpus, &state->cpus);
    state->rounding = fegetround();
    state->exceptions = fegetexcept();
    while (environ[state->variable_count])
        state->variable_count++;
    assert_non_null(getcwd(state->folder, sizeof state->folder));
    snprintf(state->locale, sizeof state->locale, "%s", setlocale(LC_ALL, NULL));
}

static void own_handler(int number)
{
    _exit(number);
}

/* This test comes first, and so covers the driver's start. */
static void the_process_keeps_its_state(void **state)
{
    static struct process_state before, after;
    static const int handled[] = {SIGFPE, SIGPIPE, SIGINT, SIGUSR1, SIGILL};
    for (size_t i = 0; i < COUNT_OF(handled); i++)
        signal(handled[i], own_handler);
    fesetround(FE_UPWARD);
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
    observe(&before);
    session_open(state);
    const char *divides_by_zero = "kernel void k(global int *out) {"
                                  "    int zero = *out;"
                                  "    *out = isinf(1.0f / zero) + isnan(0.0f / zero);"
                                  "    *out += 7 / zero * zero + (1.0f + 0x1p-30f * *out == 1); }";
    assert_int_equal(result_of_source(divides_by_zero, NULL), 3);
    session_close(state);
    observe(&after);
    fesetenv(FE_DFL_ENV);
    assert_memory_equal(&before, &after, sizeof before);
}

enum { HOST_THREADS = 8, HOST_STACK_BYTES = 64 << 10, ROUNDS = 50, WORDS = 4096 };

static void run_threads(void *(*function)(void *), void *argument, size_t count)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (!IS_SANITIZED)
        pthread_attr_setstacksize(&attributes, HOST_STACK_BYTES);
    pthread_t threads[HOST_THREADS];
    for (size_t i = 0; i < count; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, function, argument), 0);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_attr_destroy(&attributes);
}

static void *launch_many_shapes(void *program)
{
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_int *counts = calloc(WORDS, sizeof *counts);
    cl_mem out = create_buffer(WORDS * sizeof *counts, counts);
    SET_ARGUMENT(kernel, 0, out);
    for (unsigned round = 0; round < ROUNDS; round++)
        launch_1d(kernel, WORDS, 16 << round % 3);
    read_buffer(out, WORDS * sizeof *counts, counts);
    for (size_t i = 0; i < WORDS; i++)
        assert_int_equal(counts[i], ROUNDS);
    free(counts);
    assert_success(clReleaseMemObject(out));
    assert_success(clReleaseKernel(kernel));
    return NULL;
}

static void threads_share_a_program_and_a_queue(void **state)
{
    (void)state;
    cl_program program = build_program("kernel void k(global int *out) {"
                                       "    barrier(CLK_GLOBAL_MEM_FENCE);"
                                       "    out[get_global_id(0)]++; }",
                                       NULL);
    run_threads(launch_many_shapes, program, HOST_THREADS);
    assert_success(clReleaseProgram(program));
}

static void *use_large_arrays(void *result)
{
    session_open(NULL);
    *(int *)result =
        result_of_source("kernel void k(global int *out) {"
                         "    int own[1 << 21];"
                         "    local int shared[1 << 16];"
                         "    for (int i = 0; i < 1 << 21; i++) own[i] = i;"
                         "    for (int i = 0; i < 1 << 16; i++) shared[i] = own[32 * i];"
                         "    barrier(CLK_LOCAL_MEM_FENCE);"
                         "    *out = own[*out + 5] + shared[(1 << 16) - 1 - *out]; }",
                         NULL);
    session_close(NULL);
    return NULL;
}

static void a_small_stack_builds_and_runs_large_arrays(void **state)
{
    (void)state;
    int result = 0;
    run_threads(use_large_arrays, &result, 1);
    assert_int_equal(result, 5 + (1 << 21) - 32);
}

struct holdings {
    size_t heap_bytes, descriptors, mappings;
};

static struct holdings holdings(void)
{
    struct holdings now = {.heap_bytes = heap_bytes_in_use()};
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++)
        now.descriptors += !fstat(descriptor, &(struct stat){0});
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps)
        abort();
    for (int character; (character = getc(maps)) != EOF;)
        now.mappings += character == '\n';
    fclose(maps);
    return now;
}

static void make_and_release_objects(cl_program program, unsigned rounds)
{
    static const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    static const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    for (unsigned round = 0; round < rounds; round++) {
        cl_context context = clCreateContext(NULL, 1, &session.device, NULL, NULL, NULL);
        cl_mem buffer = create_buffer((size_t)256 << round % 15, NULL);
        cl_kernel kernel = clCreateKernel(program, "k", NULL);
        SET_ARGUMENT(kernel, 0, buffer);
        if (round % 64 == 0)
            launch_1d(kernel, 1, 0);
        assert_success(clReleaseMemObject(clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                                            &(cl_buffer_region){0, 8}, NULL)));
        assert_success(clReleaseMemObject(clCreateImage(context, 0, &format, &shape, NULL, NULL)));
        assert_success(clReleaseSampler(clCreateSamplerWithProperties(context, NULL, NULL)));
        assert_success(clReleaseProgram(program_of("kernel void k(void) {}")));
        clSVMFree(context, clSVMAlloc(context, 0, 64, 0));
        assert_success(clReleaseKernel(kernel));
        assert_success(clReleaseMemObject(buffer));
        assert_success(clReleaseContext(context));
    }
}

static void objects_leave_nothing_behind(void **state)
{
    (void)state;
    cl_program program = build_program("kernel void k(global int *out) { *out = 1; }", NULL);
    make_and_release_objects(program, 1000);
    struct holdings before = holdings();
    make_and_release_objects(program, IS_SANITIZED ? 0 : 100000);
    struct holdings after = holdings();
    assert_int_equal(after.descriptors, before.descriptors);
    assert_in_range(after.mappings, 0, before.mappings + 16);
    assert_in_range(after.heap_bytes, 0, before.heap_bytes + (256 << 10));
    assert_success(clReleaseProgram(program));
}

#define IN_SESSION(name) cmocka_unit_test_setup_teardown(name, session_open, session_close)

int main(void)
{
    /* Every build reaches the compiler. */
    setenv("WEFT_CACHE", "0", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_process_keeps_its_state),
        cmocka_unit_test(a_small_stack_builds_and_runs_large_arrays),
        IN_SESSION(threads_share_a_program_and_a_queue),
        IN_SESSION(objects_leave_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
