/* Commands that run a function of the test's, and short ways to queues and events. */
#pragma once

#include "tests/support/patience.h"
#include "tests/support/session.h"

#define WAIT_LIST(...)                                                                             \
    (cl_uint) COUNT_OF(((const cl_event[]){__VA_ARGS__})), (const cl_event[])                      \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }
#define NO_WAIT_LIST 0, NULL

cl_command_queue create_queue(cl_command_queue_properties properties);
cl_event create_user_event(void);
cl_int status_of(cl_event event);
void release_events(cl_uint count, const cl_event *events);
cl_uint compute_units(cl_device_id device);

/* Enqueues a native kernel that calls `function` with `argument`. */
cl_event enqueue_task(cl_command_queue queue, void (*function)(void *), void *argument,
                      cl_uint wait_count, const cl_event *wait_list);

/* A task whose argument is an atomic_uint. */
void count_up(void *counter);
