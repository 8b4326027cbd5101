/* OpenCL C's printf. Each call is formatted whole into one thread's buffer, and buffers are written
 * whole to stdout, so the text of different calls never mixes. */
#pragma once

#include "weft/abi.h"

#include <stddef.h>

struct print_sink {
    char *buffer;
    size_t capacity;
    size_t used;
};

/* The `print` of struct weft_context. A call whose format is not valid, or whose text is larger
 * than the buffer, prints nothing and gives -1. A full buffer is flushed. */
int32_t print_call(void *sink, const char *format, const struct weft_print_argument *arguments,
                   uint32_t count, const void *values);

void print_flush(struct print_sink *sink);
