/* The way from every clEnqueue* entry point into the driver:
 *
 *     TRY(check_queue(queue));
 *     struct command *fill = fill_command_create(...);
 *     return enqueue(queue, fill, CL_NON_BLOCKING, ORDER);
 *
 * A command that can be recorded too has a builder: see command_buffer.h. */
#pragma once

#include "driver/queue/queue.h"

/* What a command waits for, and where its event goes. They are no struct, since copying one that
 * was just written stalls the CPU. */
#define ORDER_PARAMETERS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define ORDER wait_count, wait_list, event

#define BUILDER_PARAMETERS cl_command_queue queue, struct command **command, cl_command_type type

/* Checks the wait list. Takes over `command`, whatever the result; NULL means that memory ran out.
 */
cl_int enqueue(cl_command_queue queue, struct command *command, cl_bool blocking, ORDER_PARAMETERS);

/* A command that only has a place in the order: a marker or, as the host shares the devices'
 * memory, an SVM map. This checks the queue too. */
cl_int enqueue_nothing(cl_command_queue queue, cl_command_type type, cl_bool blocking,
                       ORDER_PARAMETERS);

/* Ends a blocking call: fails if a command of the queue has, and no event has told of it. */
cl_int check_no_lost_command(cl_command_queue queue);
