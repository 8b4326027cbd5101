/* A first launch does not keep its enqueue waiting for the compiler. */
#include "tests/programs/hosts.h"
#include "tests/support/patience.h"
#include "tests/support/skipping.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char source[] =
    "kernel void add(global uint *word, uint by) { word[get_global_id(0)] += by; }"
    "kernel void triple(global uint *word, local uint *kept) {"
    "    *kept = 3 * word[get_group_id(0)]; word[get_group_id(0)] = *kept; }";

static cl_kernel add, triple;

static void build_both(void)
{
    cl_program program = build_program(source, NULL);
    add = clCreateKernel(program, "add", NULL);
    triple = clCreateKernel(program, "triple", NULL);
    assert_success(clReleaseProgram(program));
    assert_success(clSetKernelArg(triple, 1, sizeof(cl_uint), NULL));
}

static cl_mem new_word(void)
{
    return create_buffer(sizeof(cl_uint), &(cl_uint){1});
}

static void enqueue_add(cl_command_queue queue, cl_mem word, cl_uint by, cl_event *event)
{
    SET_ARGUMENT(add, 0, word);
    SET_ARGUMENT(add, 1, by);
    assert_success(clEnqueueTask(queue, add, 0, NULL, event));
}

static void enqueue_triple(cl_mem word, cl_event *event)
{
    SET_ARGUMENT(triple, 0, word);
    assert_success(clEnqueueTask(session.queue, triple, 0, NULL, event));
}

static void assert_holds(cl_mem word, cl_uint expected)
{
    cl_uint found = 0;
    read_buffer(word, sizeof found, &found);
    assert_int_equal(found, expected);
}

/* The next launch goes to that compiler. */
static pid_t stop_compiler(void)
{
    pid_t compiler = own_compiler();
    assert_true(compiler > 0);
    kill(compiler, SIGSTOP);
    return compiler;
}

static void count_end(cl_event event, cl_int status, void *count)
{
    (void)event;
    *(atomic_uint *)count += status == CL_COMPLETE;
}

static void overtaking_host(void)
{
    static atomic_uint ended;
    cl_command_queue other =
        clCreateCommandQueueWithProperties(session.context, session.device, NULL, NULL);
    cl_mem words[] = {new_word(), new_word()};
    cl_event events[2];
    build_both();
    pid_t compiler = stop_compiler();
    enqueue_add(other, words[0], 4, &events[0]);
    enqueue_triple(words[1], &events[1]);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        assert_success(clSetEventCallback(events[i], CL_COMPLETE, count_end, &ended));
    await_count(&ended, 1);
    unsigned early = ended;
    kill(compiler, SIGCONT);
    assert_int_equal(early, 1);
    assert_true(await_count(&ended, 2));
    assert_holds(words[0], 5);
    assert_holds(words[1], 3);
}

static void kernels_are_compiled_side_by_side_with_no_flush(void **state)
{
    (void)state;
    skip_if_emulated();
    setenv("WEFT_THREADS", "2", 1);
    run_host(overtaking_host);
    unsetenv("WEFT_THREADS");
}

/* More launches are made than may wait at once. */
static void hurried_host(void)
{
    cl_mem word = new_word();
    cl_uint expected = 1;
    build_both();
    pid_t compiler = stop_compiler();
    for (cl_uint i = 0; i < 1000; i++) {
        if (i == 50)
            kill(compiler, SIGCONT);
        enqueue_add(session.queue, word, i, NULL);
        enqueue_triple(word, NULL);
        expected = 3 * (expected + i);
    }
    assert_success(clReleaseKernel(add));
    assert_success(clReleaseKernel(triple));
    assert_holds(word, expected);
}

static void waiting_launches_keep_their_order_and_arguments(void **state)
{
    (void)state;
    skip_if_emulated();
    run_host(hurried_host);
}

static void count_cause(const char *text, const void *details, size_t size, void *count)
{
    (void)details, (void)size;
    *(atomic_uint *)count += strstr(text, "no machine code for add") && strstr(text, "too large");
}

static void failing_host(void)
{
    static atomic_uint causes;
    session.context = clCreateContext(NULL, 1, &session.device, count_cause, &causes, NULL);
    session.queue = clCreateCommandQueueWithProperties(session.context, session.device, NULL, NULL);
    cl_mem word = new_word();
    cl_event first;
    build_both();
    /* No code can be loaded while files are so small. */
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    pid_t compiler = stop_compiler();
    for (int i = 0; i < 3; i++)
        enqueue_add(session.queue, word, 1, i ? NULL : &first);
    kill(compiler, SIGCONT);
    assert_status(clWaitForEvents(1, &first), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    clFinish(session.queue);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(causes, 1);
    cl_int status = 0;
    clGetEventInfo(first, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    assert_status(status, CL_OUT_OF_RESOURCES);
    enqueue_add(session.queue, word, 4, NULL);
    assert_holds(word, 5);
}

static void a_failure_is_tried_once_for_those_that_wait(void **state)
{
    (void)state;
    skip_if_emulated();
    run_host(failing_host);
}

static cl_mem shared_word;
static pid_t stopped;

void while_loading(void);
__attribute__((visibility("default"))) void while_loading(void)
{
    if (stopped) {
        kill(stopped, SIGCONT);
    } else {
        static atomic_uint ended;
        cl_event event;
        enqueue_add(session.queue, shared_word, 4, &event);
        assert_success(clSetEventCallback(event, CL_COMPLETE, count_end, &ended));
        assert_true(await_count(&ended, 1));
    }
    assert_holds(shared_word, 5);
}

static void load_and_go_on(void)
{
    assert_non_null(dlopen(WEFT_BUILD_FOLDER "/tests/programs/libcalling_back.so", RTLD_NOW));
    enqueue_triple(shared_word, NULL);
    assert_holds(shared_word, 15);
}

static void launching_before_the_load(void)
{
    shared_word = new_word();
    build_both();
    stopped = stop_compiler();
    enqueue_add(session.queue, shared_word, 4, NULL);
    load_and_go_on();
}

static void launching_in_the_constructor(void)
{
    shared_word = new_word();
    build_both();
    load_and_go_on();
}

static void a_librarys_constructor_may_wait_for_a_first_launch(void **state)
{
    (void)state;
    skip_if_emulated();
    setenv("WEFT_CACHE", "0", 1);
    run_host(launching_before_the_load);
    run_host(launching_in_the_constructor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST_WITH_HOSTS(kernels_are_compiled_side_by_side_with_no_flush),
        TEST_WITH_HOSTS(waiting_launches_keep_their_order_and_arguments),
        TEST_WITH_HOSTS(a_failure_is_tried_once_for_those_that_wait),
        TEST_WITH_HOSTS(a_librarys_constructor_may_wait_for_a_first_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
