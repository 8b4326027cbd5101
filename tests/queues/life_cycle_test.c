/* The driver's threads as the host sees them, from their start to fork and exit. Settings are read
 * once, so each test runs in a process of its own. */
#include "tests/queues/linux/threads.h"
#include "tests/support/heap.h"
#include "tests/support/sanitized.h"
#include "tests/support/skipping.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

static cpu_set_t masks[CPU_SETSIZE], own_mask;

static atomic_int starts_left = -1;

/* Stands in front of libc's, to fail when told to. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument)
{
    if (starts_left == 0)
        return EAGAIN;
    starts_left--;
    __typeof__(&pthread_create) real = dlsym(RTLD_NEXT, "pthread_create");
    return real(thread, attributes, run, argument);
}

static void run_a_task(void)
{
    atomic_uint runs = 0;
    release_events(WAIT_LIST(enqueue_task(session.queue, count_up, &runs, NO_WAIT_LIST)));
    assert_true(await_count(&runs, 1));
    assert_success(clFinish(session.queue));
}

static unsigned start_driver(void)
{
    session_open(NULL);
    assert_int_equal(find_driver_threads(NULL), 0);
    run_a_task();
    unsigned count = find_driver_threads(masks);
    assert_int_equal(count, compute_units(session.device));
    cpu_set_t mask;
    sched_getaffinity(0, sizeof mask, &mask);
    assert_true(CPU_EQUAL(&mask, &own_mask));
    return count;
}

static void expect_pinned_apart(void)
{
    cpu_set_t all = {0};
    unsigned count = start_driver();
    for (unsigned i = 0; i < count; i++) {
        assert_int_equal(CPU_COUNT(&masks[i]), 1);
        CPU_OR(&all, &all, &masks[i]);
    }
    CPU_AND(&all, &all, &own_mask);
    assert_int_equal(CPU_COUNT(&all), count);
}

static void expect_unpinned(void)
{
    for (unsigned i = start_driver(); i-- > 0;)
        assert_true(CPU_EQUAL(&masks[i], &own_mask));
}

static int allowed_cpu(bool is_last)
{
    int cpu = is_last ? CPU_SETSIZE - 1 : 0;
    while (!CPU_ISSET(cpu, &own_mask))
        cpu += is_last ? -1 : 1;
    return cpu;
}

static void narrow_to_first_cpu(void)
{
    int cpu = allowed_cpu(false);
    CPU_ZERO(&own_mask);
    CPU_SET(cpu, &own_mask);
    /* The process's mask is that of all its threads together, and a sanitizer has one. */
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        abort();
    for (const struct dirent *entry; (entry = readdir(threads));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        assert_int_equal(sched_setaffinity(thread, sizeof own_mask, &own_mask), 0);
    }
    closedir(threads);
}

static void expect_one_thread_in_a_narrow_mask(void)
{
    narrow_to_first_cpu();
    assert_int_equal(start_driver(), 1);
    assert_true(CPU_EQUAL(&masks[0], &own_mask));
}

static void note_cpu(void *cpu)
{
    *(int *)cpu = sched_getcpu();
}

static void expect_work_on_the_listed_cpu(void)
{
    int listed = allowed_cpu(true), cpu;
    char list[32];
    snprintf(list, sizeof list, "%d-%d", listed, listed);
    setenv("WEFT_AFFINITY", list, 1);
    narrow_to_first_cpu();
    assert_int_equal(start_driver(), 1);
    for (unsigned round = 0; round < 20; round++) {
        release_events(WAIT_LIST(enqueue_task(session.queue, note_cpu, &cpu, NO_WAIT_LIST)));
        assert_success(clFinish(session.queue));
        assert_int_equal(cpu, listed);
    }
}

static void threads_go_where_the_settings_say(void **state)
{
    (void)state;
    run_in_child(expect_pinned_apart, "POCL_AFFINITY", "1");
    run_in_child(expect_unpinned, "WEFT_AFFINITY", "0");
    run_in_child(expect_one_thread_in_a_narrow_mask, NULL, NULL);
    run_in_child(expect_work_on_the_listed_cpu, NULL, NULL);
}

static void a_description_of_another_machine_leaves_the_mask_in_force(void **state)
{
    (void)state;
    const char *const machines[] = {"pu:2(indexes=1000,1001)", "pack:2 core:64 pu:2", "pu:1"};
    for (size_t i = 0; i < COUNT_OF(machines); i++)
        run_in_child(expect_one_thread_in_a_narrow_mask, "HWLOC_SYNTHETIC", machines[i]);
    run_in_child(expect_unpinned, "HWLOC_SYNTHETIC", machines[0]);
}

static void launch_often_on_one_cpu(void)
{
    narrow_to_first_cpu();
    assert_int_equal(start_driver(), 8);
    atomic_uint runs = 0;
    for (unsigned round = 1; round <= 2000; round++) {
        release_events(WAIT_LIST(enqueue_task(session.queue, count_up, &runs, NO_WAIT_LIST)));
        assert_success(clFinish(session.queue));
        assert_int_equal(runs, round);
    }
}

static void many_threads_share_one_cpu(void **state)
{
    (void)state;
    run_in_child(launch_often_on_one_cpu, "WEFT_THREADS", "8");
}

static void note_blocked_signals(void *blocked)
{
    pthread_sigmask(SIG_BLOCK, NULL, blocked);
}

static void expect_signals_blocked(void)
{
    start_driver();
    sigset_t blocked;
    atomic_uint runs = 0;
    cl_event note = enqueue_task(session.queue, note_blocked_signals, &blocked, NO_WAIT_LIST);
    release_events(WAIT_LIST(note, enqueue_task(session.queue, count_up, &runs, NO_WAIT_LIST)));
    assert_true(await_count(&runs, 1));
    assert_true(sigismember(&blocked, SIGINT) && sigismember(&blocked, SIGCHLD));
    note_blocked_signals(&blocked);
    assert_false(sigismember(&blocked, SIGINT));
}

static void threads_leave_signals_to_the_host(void **state)
{
    (void)state;
    run_in_child(expect_signals_blocked, NULL, NULL);
}

static void fail_to_start_then_succeed(void)
{
    session_open(NULL);
    starts_left = 1;
    cl_event marker = NULL;
    assert_status(clEnqueueMarker(session.queue, &marker), CL_OUT_OF_HOST_MEMORY);
    assert_message_has("threads cannot start");
    assert_null(marker);
    starts_left = -1;
    run_a_task();
    assert_int_equal(find_driver_threads(NULL), 3);
}

static void a_thread_that_cannot_start_is_an_error(void **state)
{
    (void)state;
    run_in_child(fail_to_start_then_succeed, "WEFT_THREADS", "3");
}

static cl_int status_of_a_task(void)
{
    atomic_uint runs = 0;
    cl_event task = enqueue_task(session.queue, count_up, &runs, NO_WAIT_LIST);
    assert_success(clFinish(session.queue)); /* the event tells */
    cl_int status = status_of(task);
    assert_int_equal(runs, status == CL_COMPLETE);
    release_events(1, &task);
    return status;
}

static void note_mapping(const char *text, const void *details, size_t size, void *is_told)
{
    (void)details, (void)size;
    *(bool *)is_told = strstr(text, "could not map") != NULL;
}

static void fail_to_map_then_succeed(void)
{
    session_open(NULL);
    bool is_told = false; /* on any thread, so the session's message will not do */
    session.context = clCreateContext(NULL, 1, &session.device, note_mapping, &is_told, NULL);
    session.queue = create_queue(0);
    assert_success(clEnqueueBarrier(session.queue)); /* starts the threads, and runs on none */
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_AS, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){0, limit.rlim_max}), 0);
    assert_status(status_of_a_task(), CL_OUT_OF_HOST_MEMORY);
    assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
    assert_true(is_told);
    assert_status(status_of_a_task(), CL_COMPLETE);
}

/* Only a thread's first command maps memory, and with no address space that fails. */
static void fail_unseen(bool has_event)
{
    static atomic_uint runs;
    cl_event task = NULL, marker;
    assert_success(clEnqueueNativeKernel(session.queue, count_up, &runs, sizeof runs, 0, NULL, NULL,
                                         0, NULL, has_event ? &task : NULL));
    assert_success(clEnqueueMarker(session.queue, &marker));
    while (status_of(marker) > CL_COMPLETE)
        usleep(POLL_MICROSECONDS);
    release_events(1, &marker);
    if (has_event)
        release_events(1, &task);
}

static void expect_lost_commands_to_be_told(void)
{
    session_open(NULL);
    cl_event marker;
    char byte;
    cl_command_queue other = create_queue(0);
    assert_success(clEnqueueMarker(session.queue, &marker));
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){0, RLIM_INFINITY}), 0);
    for (int has_event = 0; has_event < 2; has_event++) {
        fail_unseen(has_event);
        assert_success(clFinish(other));
        assert_status(clFinish(session.queue), CL_OUT_OF_HOST_MEMORY);
        assert_message_has("an earlier command of the queue failed");
        assert_success(clFinish(session.queue));
    }
    fail_unseen(false);
    assert_status(clWaitForEvents(1, &marker), CL_OUT_OF_HOST_MEMORY);
    fail_unseen(false);
    assert_status(clEnqueueSVMMap(session.queue, CL_TRUE, CL_MAP_READ, &byte, 1, 0, NULL, NULL),
                  CL_OUT_OF_HOST_MEMORY);
    assert_success(clFinish(session.queue));
}

static void a_failure_without_an_event_fails_the_next_blocking_call(void **state)
{
    (void)state;
    skip_if_emulated();
    if (IS_SANITIZED)
        skip(); /* sanitizers map memory too */
    run_in_child(expect_lost_commands_to_be_told, NULL, NULL);
}

static void a_thread_without_its_memory_fails_the_command(void **state)
{
    (void)state;
    skip_if_emulated();
    if (IS_SANITIZED)
        skip(); /* sanitizers map memory too */
    run_in_child(fail_to_map_then_succeed, NULL, NULL);
}

static void use_queues_and_events(unsigned rounds)
{
    atomic_uint runs = 0;
    for (unsigned i = 0; i < rounds; i++) {
        cl_command_queue queue = create_queue(CL_QUEUE_PROFILING_ENABLE);
        cl_event gate = create_user_event();
        cl_event task = enqueue_task(queue, count_up, &runs, WAIT_LIST(gate));
        assert_success(clSetUserEventStatus(gate, i % 2 ? -1 : CL_COMPLETE));
        assert_success(clFinish(queue));
        assert_success(clReleaseCommandQueue(queue));
        release_events(WAIT_LIST(gate, task));
    }
    assert_int_equal(runs, rounds / 2);
}

static void expect_a_flat_heap(void)
{
    start_driver();
    use_queues_and_events(1000);
    size_t before = heap_bytes_in_use();
    use_queues_and_events(IS_SANITIZED ? 1000 : 100000);
    assert_in_range(heap_bytes_in_use(), 0, before + (256 << 10));
}

static void queues_and_events_leave_nothing_behind(void **state)
{
    (void)state;
    run_in_child(expect_a_flat_heap, NULL, NULL);
}

static void stop_and_start(void)
{
    for (unsigned round = 0; round < 2; round++) {
        start_driver();
        session_close(NULL);
        for (unsigned i = 0; i < MOST_POLLS / 50 && find_driver_threads(NULL) > 0; i++)
            usleep(50 * POLL_MICROSECONDS);
    }
    assert_int_equal(find_driver_threads(NULL), 0);
}

static void threads_end_after_the_last_queue_and_start_again(void **state)
{
    (void)state;
    run_in_child(stop_and_start, "WEFT_THREADS", "3");
}

static void enqueue_again(cl_event event, cl_int status, void *queue)
{
    (void)event, (void)status;
    static atomic_uint runs;
    cl_event next = enqueue_task(queue, count_up, &runs, NO_WAIT_LIST);
    assert_success(clSetEventCallback(next, CL_COMPLETE, enqueue_again, queue));
    release_events(1, &next);
}

static void sleep_forever(void *started)
{
    count_up(started);
    for (;;)
        pause();
}

/* Leaves one command running, and others coming and going. */
static void keep_work_in_flight(void)
{
    static atomic_uint started;
    start_driver();
    release_events(WAIT_LIST(enqueue_task(session.queue, sleep_forever, &started, NO_WAIT_LIST)));
    enqueue_again(NULL, CL_COMPLETE, create_queue(0));
    assert_true(await_count(&started, 1));
}

static void exit_is_clean_with_work_in_flight(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 5; round++)
        run_in_child(keep_work_in_flight, "WEFT_THREADS", "3");
}

static atomic_uint *late_calls; /* shared with the child */

static void call_late(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
    usleep(20000);
    count_up(late_calls);
}

static void end_late(cl_mem buffer, void *unused)
{
    (void)buffer;
    call_late(NULL, 0, unused);
}

static void leave_with_callbacks_due(void)
{
    session_open(NULL);
    cl_mem buffer = create_buffer(4, NULL);
    cl_event gate = create_user_event(), fill;
    assert_success(clSetMemObjectDestructorCallback(buffer, end_late, NULL));
    assert_success(clEnqueueFillBuffer(session.queue, buffer, "", 1, 0, 4, 1, &gate, &fill));
    assert_success(clSetEventCallback(fill, CL_RUNNING, call_late, NULL));
    assert_success(clSetEventCallback(fill, CL_COMPLETE, call_late, NULL));
    assert_success(clReleaseMemObject(buffer));
    assert_success(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_success(clFinish(session.queue));
    release_events(WAIT_LIST(gate, fill));
}

static void due_callbacks_run_before_exit(void **state)
{
    (void)state;
    late_calls =
        mmap(NULL, sizeof *late_calls, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    run_in_child(leave_with_callbacks_due, NULL, NULL);
    assert_int_equal(*late_calls, 3);
}

static void probe_often(void)
{
    FILE *log = tmpfile();
    assert_non_null(log);
    dup2(fileno(log), STDERR_FILENO);
    session_open(NULL);
    for (cl_uint i = 0; i < 100; i++)
        assert_status(clGetDeviceInfo(session.device, 0x4000 + i % 2, 0, NULL, NULL),
                      CL_INVALID_VALUE);
    assert_int_equal(fseek(log, 0, SEEK_SET), 0);
    unsigned lines = 0;
    for (char line[256]; fgets(line, sizeof line, log);)
        lines++;
    fclose(log);
    assert_int_equal(lines, 2);
}

static void the_log_shows_a_repeated_error_once(void **state)
{
    (void)state;
    run_in_child(probe_often, "WEFT_LOG", "errors");
}

static void note_callback(cl_event event, cl_int status, void *calls)
{
    (void)event, (void)status;
    count_up(calls);
}

static void use_a_new_context(void)
{
    start_driver();
    atomic_uint calls = 0;
    cl_event event = enqueue_task(session.queue, count_up, &calls, NO_WAIT_LIST);
    assert_success(clSetEventCallback(event, CL_COMPLETE, note_callback, &calls));
    assert_true(await_count(&calls, 2));
    release_events(1, &event);
}

static void do_nothing(void)
{
}

static void fork_with_work_in_flight(void)
{
    keep_work_in_flight();
    for (unsigned round = 0; round < 10; round++)
        run_in_child(round % 2 ? use_a_new_context : do_nothing, NULL, NULL);
}

static void the_child_of_a_fork_starts_afresh(void **state)
{
    (void)state;
    skip_if_emulated();
    if (IS_SANITIZED)
        skip(); /* a sanitizer's locks do not survive a fork among running threads */
    run_in_child(fork_with_work_in_flight, "WEFT_THREADS", "3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_go_where_the_settings_say),
        cmocka_unit_test(a_description_of_another_machine_leaves_the_mask_in_force),
        cmocka_unit_test(many_threads_share_one_cpu),
        cmocka_unit_test(threads_leave_signals_to_the_host),
        cmocka_unit_test(a_thread_that_cannot_start_is_an_error),
        cmocka_unit_test(a_thread_without_its_memory_fails_the_command),
        cmocka_unit_test(a_failure_without_an_event_fails_the_next_blocking_call),
        cmocka_unit_test(queues_and_events_leave_nothing_behind),
        cmocka_unit_test(threads_end_after_the_last_queue_and_start_again),
        cmocka_unit_test(exit_is_clean_with_work_in_flight),
        cmocka_unit_test(due_callbacks_run_before_exit),
        cmocka_unit_test(the_log_shows_a_repeated_error_once),
        cmocka_unit_test(the_child_of_a_fork_starts_afresh),
    };
    unsetenv("WEFT_AFFINITY");
    unsetenv("WEFT_THREADS");
    sched_getaffinity(0, sizeof own_mask, &own_mask);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
