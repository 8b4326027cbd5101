/* A command says what to do; an event (event.h) is one execution of it. Running leaves a command as
 * it was, so a command buffer can keep it and submit it again.
 *
 * Each kind embeds the base first, and its callbacks cast back:
 *
 *     struct fill {
 *         struct command command;
 *         cl_mem buffer;
 *     };
 *     static int run_fill(RUN_PARAMETERS);
 *
 *     struct fill *fill = command_create(sizeof *fill, CL_COMMAND_FILL_BUFFER, release_fill);
 *     fill->command.work = (struct work){.run = run_fill, .count = blocks, .nanoseconds = guess};
 */
#pragma once

#include "scheduler/work.h"
#include "weft/opencl.h"

#include <stdatomic.h>

/* Those of a work's `run`. */
#define RUN_PARAMETERS                                                                             \
    __attribute__((unused)) const struct work *work, __attribute__((unused)) uint64_t first,       \
        __attribute__((unused)) uint64_t end,                                                      \
        __attribute__((unused)) const struct workspace *workspace

/* The addresses from `start` up to `end`. */
struct span {
    uintptr_t start, end;
};

struct command;

/* Lets go of what the command holds, but not of its own memory. It is called on any thread, under
 * no lock, and before the event completes if nothing else holds the command. */
typedef void command_releaser(struct command *command);

/* Goes on with a command that is not over when its work is. `begin` gets what the job's `done`
 * would, and returns what that would. The last step is graph_end_job. */
struct job;
struct sequel {
    struct job *(*begin)(struct sequel *sequel, struct job *job, int status);
};

/* Makes a command's work after the command has been submitted. Its last step is queue_end_prelude.
 */
struct prelude {
    void (*begin)(struct prelude *prelude, cl_event event);
};

struct command {
    struct work work; /* `run` returns 0 or an OpenCL error, which becomes the event's status */
    cl_command_type type;
    atomic_uint references;
    command_releaser *release; /* or NULL */
    const char *name;          /* of its kernel, for traces, or NULL; valid until the release */
    /* The memory that it is known to reach by address, which its references do not keep alive. */
    size_t span_count;
    const struct span *spans;
    /* A command buffer has no work of its own, but commands that have, to be run in this order. */
    size_t step_count;
    struct command *const *steps;
    struct prelude *prelude; /* or NULL, as it is once it has begun */
    struct sequel *sequel;   /* or NULL; a command with one runs only once */
};

/* Allocates `size` bytes, aligned as by malloc, that start with a command that has no work. The
 * rest is not cleared. Returns NULL when out of memory. */
void *command_create(size_t size, cl_command_type type, command_releaser *release);

static inline void command_retain(struct command *command)
{
    atomic_fetch_add_explicit(&command->references, 1, memory_order_relaxed);
}

void command_release(struct command *command); /* takes NULL too */

/* Whether a span of the command, or of one of its steps, overlaps `span`. */
bool command_reaches(const struct command *command, struct span span);
