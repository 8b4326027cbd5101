/* Takes what kernels print to stdout, early enough that a hang or a crash does not hold it back. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* One thread's text. All but the first two fields start as 0. */
struct print_sink {
    char *buffer;
    size_t capacity;
    size_t used;

    /* Written by the sink's thread. The watcher writes out the bytes up to here. */
    atomic_size_t complete;
    /* Set by the sink's thread when it leaves its text to the watcher, which clears it. */
    atomic_bool is_flooded;
    /* Under the lock in print_sink.c. Only the sink's thread writes `is_watched`. */
    bool is_watched;
    size_t written;
    struct print_sink *next;
};

/* Called after each whole call. Its text is written now or, in a flood, within some milliseconds.
 */
void print_deliver(struct print_sink *sink);

/* Writes all of the text and empties the sink. It must be the last call on a sink. */
void print_flush(struct print_sink *sink);
