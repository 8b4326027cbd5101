/* Device-side enqueue. A family is a launch by the host and all that descends from it: child
 * kernels, markers and user events, each of which is a member. The host's event ends when all have.
 *
 * A child starts once the work-items of its parent have ended and its wait list is complete. It
 * then goes to the scheduler as a job of the host's command. */
#pragma once

#include "driver/program/kernel.h"
#include "driver/queue/command.h"
#include "weft/service.h"

/* The results of enqueue_kernel that have no twin in the API. */
enum {
    CLK_EVENT_ALLOCATION_FAILURE = -100,
    CLK_ENQUEUE_FAILURE = -101,
    CLK_INVALID_QUEUE = -102,
    CLK_INVALID_NDRANGE = -160,
    CLK_DEVICE_QUEUE_FULL = -161,
};

struct member;

/* What all members share. It never changes. */
struct origin {
    cl_kernel kernel; /* retained, which keeps the program's builds as they are */
    struct binary *binary;
    cl_device_id device;
    /* Retained: the default queue or NULL, then those among the arguments. */
    cl_command_queue *queues;
    size_t queue_count;
};

/* Replaces `*command`, a launch of `function` with work, with a family whose root it is. That
 * leaves NULL when out of memory. */
void family_create(struct command **command, cl_kernel kernel, struct function *function,
                   cl_device_id device);

/* The rest is for the thread that runs the member that is given first. */

const struct origin *family_origin(const struct member *member);

/* Adds a child that takes `bytes` of one of the origin's queues, and takes over `launch`, which is
 * NULL for a marker. Returns 0 or a result of enqueue_kernel. */
cl_int family_add_child(struct member *parent, const struct weft_enqueue *request,
                        struct command *launch, cl_command_queue queue, size_t bytes);

/* Returns WEFT_NO_HANDLE on failure. */
uint64_t family_create_event(struct member *member);

/* Does one of the services on an event. Returns false, and does nothing, if it is no valid one. */
bool family_use_event(struct member *member, enum weft_service service, uint64_t event,
                      uint64_t operand);
