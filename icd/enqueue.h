/* The way from every clEnqueue* entry point into the driver:
 *
 *     TRY(check_queue(queue));
 *     TRY(check_wait_list(queue, wait_count, wait_list));
 *     struct command *fill = fill_command_create(...);
 *     struct wait_list waits = {wait_count, wait_list};
 *     return enqueue(queue, fill, CL_NON_BLOCKING, waits, event);
 *
 * clCommand*KHR records by calling the same entry points on a queue that keeps their commands. So
 * all of a call's effect belongs in its command. */
#pragma once

#include "driver/queue.h"

/* Gives CL_INVALID_EVENT_WAIT_LIST or CL_INVALID_CONTEXT. */
cl_int check_wait_list(cl_command_queue queue, cl_uint count, const cl_event *events);

/* Takes over `command`, whatever the result; NULL means that memory ran out. */
cl_int enqueue(cl_command_queue queue, struct command *command, cl_bool blocking,
               struct wait_list waits, cl_event *event);
