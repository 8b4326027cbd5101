/* OpenCL C's printf. Each call is formatted whole into one thread's sink, so the text of different
 * calls never mixes. */
#pragma once

#include "driver/code/print_sink.h"
#include "weft/abi.h"

/* The `print` of struct weft_context. A call whose format is not valid, or whose text is larger
 * than the buffer, prints nothing and gives -1. */
int32_t print_call(void *sink, const char *format, const struct weft_print_argument *arguments,
                   uint32_t count, const void *values);
