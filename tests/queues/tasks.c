/* What the tests of queues share. */
#include "tests/queues/tasks.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

cl_command_queue create_queue(cl_command_queue_properties properties)
{
    cl_int error;
    cl_command_queue queue =
        clCreateCommandQueue(session.context, session.device, properties, &error);
    assert_success(error);
    return queue;
}

cl_event create_user_event(void)
{
    cl_int error;
    cl_event event = clCreateUserEvent(session.context, &error);
    assert_success(error);
    return event;
}

cl_int status_of(cl_event event)
{
    cl_int status;
    assert_success(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

void release_events(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++)
        assert_success(clReleaseEvent(events[i]));
}

cl_uint compute_units(cl_device_id device)
{
    cl_uint count;
    assert_success(
        clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof count, &count, NULL));
    return count;
}

struct task {
    void (*function)(void *);
    void *argument;
};

static void run_task(void *copy)
{
    const struct task *task = copy;
    task->function(task->argument);
}

cl_event enqueue_task(cl_command_queue queue, void (*function)(void *), void *argument,
                      cl_uint wait_count, const cl_event *wait_list)
{
    struct task task = {function, argument};
    cl_event event;
    assert_success(clEnqueueNativeKernel(queue, run_task, &task, sizeof task, 0, NULL, NULL,
                                         wait_count, wait_list, &event));
    return event;
}

void count_up(void *counter)
{
    atomic_fetch_add((atomic_uint *)counter, 1);
}

void run_in_child(void (*test)(void), const char *variable, const char *value)
{
    fflush(NULL);
    pid_t child = fork();
    assert_int_not_equal(child, -1);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        signal(SIGABRT, SIG_DFL);
        signal(SIGSEGV, SIG_DFL);
        if (variable)
            setenv(variable, value, 1);
        test();
        exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* A thread may end at any moment, and then has no name. */
static bool read_thread_number(const char *path, unsigned *number)
{
    char name[32] = "";
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool is_driver = fgets(name, sizeof name, file) && strncmp(name, "weft-", 5) == 0 &&
                     isdigit((unsigned char)name[5]);
    fclose(file);
    *number = (unsigned)strtoul(name + 5, NULL, 10);
    return is_driver;
}

unsigned find_driver_threads(cpu_set_t *masks)
{
    glob_t names;
    assert_int_equal(glob("/proc/self/task/*/comm", 0, NULL, &names), 0);
    unsigned count = 0, number;
    for (size_t i = 0; i < names.gl_pathc; i++) {
        if (!read_thread_number(names.gl_pathv[i], &number))
            continue;
        count++;
        pid_t id = (pid_t)strtol(names.gl_pathv[i] + strlen("/proc/self/task/"), NULL, 10);
        if (masks)
            assert_int_equal(sched_getaffinity(id, sizeof *masks, &masks[number]), 0);
    }
    globfree(&names);
    return count;
}
