/* What the scheduler runs: a number of indices, and what a thread needs to run some of them. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Memory that a thread lends for one call of `run`; it holds nothing between calls. Each part is
 * aligned to WEFT_ALIGNMENT and has WEFT_PADDING bytes of the same thread's on both sides. */
struct workspace {
    void *local_memory;
    void *arena;
    char *print_buffer;
};

enum float_mode {
    FLOAT_MODE_ANY,           /* the work does no floating-point arithmetic */
    FLOAT_MODE_IEEE,          /* round to nearest, keep denormals */
    FLOAT_MODE_FLUSH_TO_ZERO, /* round to nearest, read and write denormals as zero */
};

/* Running does not change it, so it can run again, and more than once at a time. */
struct work {
    /* Runs the indices from `first` up to `end`, at least one. Threads call it side by side on
     * different parts. A negative result fails the whole, and parts not yet begun are dropped. */
    int (*run)(const struct work *work, uint64_t first, uint64_t end,
               const struct workspace *workspace);
    uint64_t count; /* of indices; with 0, `run` is never called */

    size_t local_bytes;
    size_t arena_bytes;
    size_t print_bytes;
    enum float_mode float_mode;

    /* A guess at the time that one thread needs for all indices. It decides how many threads are
     * called at the start. If it is too low, the others come later. */
    uint64_t nanoseconds;
    /* Where the scheduler remembers how far off the guess was, for all work that runs the same
     * code; or NULL. It starts as 0, and only the scheduler touches it. */
    atomic_uint *correction;
    /* The guess cannot be far too low, and `run` waits for nobody: true of a copy, or of a kernel
     * without loops. If such work is tiny, the thread that submits it runs it on the spot. */
    bool is_predictable;
};
