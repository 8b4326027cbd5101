/* The driver inside a Windows process: its threads, its compiler, its kernels' frames and its end.
 */
#include "base/os/thread.h"
#include "base/os/windows/win32.h"
#include "tests/programs/hosts.h"
#include "tests/queues/tasks.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void losing_compilers(void)
{
    assert_gives(1);
    HANDLE idle = OpenProcess(PROCESS_TERMINATE | SYNCHRONIZE, FALSE, own_compiler());
    assert_true(TerminateProcess(idle, 1) && WaitForSingleObject(idle, INFINITE) == WAIT_OBJECT_0);
    assert_gives(2);
    assert_status(try_source("#pragma clang __debug crash", NULL), CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("ended without an answer");
    assert_gives(3);
    assert_success(clUnloadPlatformCompiler(session.platform));
    await_no_compiler();
}

static void a_dead_compiler_costs_only_its_build(void **state)
{
    (void)state;
    run_host(losing_compilers);
}

static void building_forever(void)
{
    assert_status(
        try_source("template <int n, long m> struct S : S<n - 1, 2 * m>, S<n - 1, 2 * m + 1> {};"
                   "template <long m> struct S<0, m> {}; S<40, 0> s;",
                   "-cl-std=CLC++"),
        CL_BUILD_PROGRAM_FAILURE);
    assert_log_has("limit of 1 s (WEFT_COMPILE_SECONDS)");
    await_no_compiler();
}

static void a_compiler_past_its_time_is_stopped(void **state)
{
    (void)state;
    setenv("WEFT_COMPILE_SECONDS", "1", 1);
    run_host(building_forever);
}

struct roll_call {
    atomic_uint arrivals;
    unsigned size;
    _Atomic uint64_t cpus;
};

static void answer(void *argument)
{
    struct roll_call *call = argument;
    GROUP_AFFINITY own;
    GetThreadGroupAffinity(GetCurrentThread(), &own);
    if (meet(&call->arrivals, call->size) && own.Mask == UINT64_C(1) << thread_current_cpu() % 64)
        call->cpus |= own.Mask;
}

static void threads_fill_the_mask(void)
{
    DWORD_PTR mask;
    GetProcessAffinityMask(GetCurrentProcess(), &mask, &(DWORD_PTR){0});
    struct roll_call call = {.size = compute_units(session.device)};
    assert_int_equal(call.size, __builtin_popcountll(mask));
    cl_command_queue queue = create_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    for (unsigned i = 0; i < call.size; i++)
        enqueue_task(queue, answer, &call, NO_WAIT_LIST);
    assert_true(await_count(&call.arrivals, call.size));
    assert_success(clFinish(queue));
    assert_int_equal(call.cpus, mask);
}

static void a_thread_is_pinned_to_each_cpu_of_the_process(void **state)
{
    (void)state;
    DWORD_PTR mask;
    GetProcessAffinityMask(GetCurrentProcess(), &mask, &(DWORD_PTR){0});
    run_host(threads_fill_the_mask);
    assert_true(SetProcessAffinityMask(GetCurrentProcess(), 1ULL << (63 - __builtin_clzll(mask))));
    run_host(threads_fill_the_mask);
    assert_true(SetProcessAffinityMask(GetCurrentProcess(), mask));
}

static void call_late(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
    Sleep(100);
    write_text("called", "");
}

static void sleep_forever(void *started)
{
    count_up(started);
    Sleep(INFINITE);
}

static void leaving_work_and_a_callback(void)
{
    static atomic_uint started;
    enqueue_task(session.queue, sleep_forever, &started, NO_WAIT_LIST);
    assert_true(await_count(&started, 1));
    cl_event event = create_user_event();
    assert_success(clSetEventCallback(event, CL_COMPLETE, call_late, NULL));
    assert_success(clSetUserEventStatus(event, CL_COMPLETE));
}

static void exit_waits_for_due_callbacks_and_not_for_work(void **state)
{
    (void)state;
    run_host(leaving_work_and_a_callback);
    assert_int_equal(file_status("called").kind, FILE_REGULAR);
}

static void printing_in_german(void)
{
    assert_non_null(setlocale(LC_ALL, "German"));
    assert_non_null(freopen("printed", "w", stdout));
    launch_1d(
        build_kernel("kernel void k(void) { printf(\"%.1v2hlf\", (float2)(1.5f, 2)); }", NULL, "k"),
        1, 1);
    assert_string_equal((char *)read_whole("printed", &(size_t){0}), "1.5,2.0");
    assert_string_equal(localeconv()->decimal_point, ",");
}

static void printf_ignores_the_hosts_locale(void **state)
{
    (void)state;
    run_host(printing_in_german);
}

#define WITH_HALVES "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"

/* The argument is 0, but the compiler cannot know. */
static void calling_helpers(void)
{
    static const struct {
        const char *expression;
        int result;
    } cases[] = {
        {"as_ushort((half)(*out + 1.0 + 0x1p-11 + 0x1p-40))", 0x3c01},
        {"as_half((ushort)(*out + 1)) * 0x1p24f", 1},
        {"__builtin_lroundf(*out - 2.5f) >> 32", -1},
        {"rint(*out + 2.5f) + rint(*out + 3.5)", 6},
        {"1000 * lgamma(*out + 0.5f) + 1000 * tgamma(*out + 3.0)", 2572},
        {"1000 * sin(*out + 1e22)", -852},
        {"fma(*out + 0x1.000002p0f, 0x1.000002p0f, -0x1.000004p0f) * 0x1p46f", 1},
        {"((*out - 7LL) << 70) / ((*out + 2LL) << 68) + ((*out + 9ULL) << 64 | 3) % (*out + 8)",
         -11},
        {"(((*out + 3ULL) << 70) + 0.0L) / 0x1p70L + (((*out - 5LL) << 70) + 0.0L) / 0x1p69L", -7},
        {"(*out + 1.0L) / 4 * 4e9L - 999999990 + (*out + 0.5L < 1)", 11},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = text_format(WITH_HALVES "kernel void k(global int *out) { *out = %s; }",
                                   cases[i].expression);
        assert_int_equal(result_of_source(source, "-w"), cases[i].result);
        free(source);
    }
}

static void kernels_find_their_helpers_on_any_cpu(void **state)
{
    (void)state;
    run_host(calling_helpers);
    setenv("WEFT_CPU", "x86-64", 1);
    run_host(calling_helpers);
    unsetenv("WEFT_CPU");
}

/* The sum keeps 2,000 values alive, which spill to several pages of the stack. */
static void spilling(void)
{
    struct buffer source = {0};
    buffer_print(&source, "kernel void k(volatile global int *out) { int sum = 0;");
    for (int i = 0; i < 2000; i++)
        buffer_print(&source, "int x%d = *out;", i);
    buffer_print(&source, "*out = 1;");
    for (int i = 0; i < 2000; i++)
        buffer_print(&source, "sum += x%d ^ *out;", i);
    buffer_print(&source, "*out = sum; }");
    assert_int_equal(result_of_source(source.data, "-cl-opt-disable"), 2000);
}

static void find_probes(const char *name, void *is_found)
{
    if (strstr(name, "-emit.s"))
        *(bool *)is_found = strstr((char *)read_whole(name, &(size_t){0}), "__chkstk");
}

static void a_large_frame_is_probed(void **state)
{
    (void)state;
    setenv("WEFT_DUMP", scratch.path, 1);
    run_host(spilling);
    bool is_found = false;
    folder_list(".", find_probes, &is_found);
    assert_true(is_found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_WITH_HOSTS(a_dead_compiler_costs_only_its_build),
        TEST_WITH_HOSTS(a_compiler_past_its_time_is_stopped),
        TEST_WITH_HOSTS(a_thread_is_pinned_to_each_cpu_of_the_process),
        TEST_WITH_HOSTS(exit_waits_for_due_callbacks_and_not_for_work),
        TEST_WITH_HOSTS(printf_ignores_the_hosts_locale),
        TEST_WITH_HOSTS(kernels_find_their_helpers_on_any_cpu),
        TEST_WITH_HOSTS(a_large_frame_is_probed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
