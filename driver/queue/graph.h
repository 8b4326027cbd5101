/* The command graph: which events wait for which, and what happens when one ends.
 *
 * An event waits for the events of its wait list and for its queue's latest barrier, each by an
 * edge. In an in-order queue, and as a marker or barrier with no wait list, it also waits until it
 * is the oldest pending event of its queue. When nothing blocks it any more, it goes to the
 * scheduler; or it ends at once, if it has no work or something that it waited for failed.
 */
#pragma once

#include "driver/queue/event.h"

/* Adds an event, made with room for one more edge than `waits` has events, and takes over one
 * reference to it. With `is_blocking`, returns only once it has ended. */
void graph_add(cl_event event, struct wait_list waits, bool is_blocking);

void graph_end_prelude(cl_event event);

/* Names the function that sees to the preludes before a thread waits in a queue, or for a user
 * event with NULL. */
void graph_before_waits(void (*hasten)(cl_command_queue queue));

/* Blocks until the event has ended. The caller may run commands meanwhile. */
void graph_wait(cl_event event);

/* Blocks until all events that are pending in a queue have ended. */
void graph_finish(cl_command_queue queue);

/* Blocks until the queue's commands that reach into `span` have ended. */
void graph_wait_for_users(cl_command_queue queue, struct span span);

/* Ends the event that a sequel got the job of. Returns a job for the caller to run or submit. */
struct job *graph_end_job(struct job *job, cl_int status);

/* Ends a user event, or returns false if it has ended before. */
bool graph_set_user_status(cl_event event, cl_int status);

/* Returns false when out of memory. */
bool graph_add_callback(cl_event event, cl_int status, event_callback *call, void *user_data);

/* The graph's lock also guards the list of queues. */
void graph_lock(void);
void graph_unlock(void);
