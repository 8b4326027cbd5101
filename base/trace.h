/* WEFT_TRACE: a file in the JSON form of the Trace Event Format, which Perfetto opens. Times are
 * those of clock.h. Every function does nothing while there is no trace. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The first call opens the file. */
bool trace_is_on(void);

/* A moment on one thread. */
struct trace_point {
    uint64_t time;
    int thread;
};

struct trace_point trace_here(void);

/* Mark the start and the end of a slice on the calling thread's track. */
uint64_t trace_begin(void);
void trace_end(const char *name, uint64_t start);

/* A slice for a chunk of a command. */
void trace_chunk(const char *name, uint64_t start, uint64_t end, uint64_t first, uint64_t count);

/* A command from its start to its end, on no thread's track: commands overlap. */
void trace_command(const char *name, const void *queue, uint64_t serial, uint64_t start,
                   uint64_t end);

/* An arrow between the slices that enclose two points. */
void trace_arrow(struct trace_point from, struct trace_point to);
