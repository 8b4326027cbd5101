/* Takes what kernels print to stdout, so that neither a hang nor a crash loses any of it. */
#pragma once

#include <stddef.h>

/* One thread's. All but the first two fields start as 0. */
struct print_sink {
    char *buffer; /* for the text of one call */
    size_t capacity;
    size_t used;
    struct weft_print_page *page; /* in a flood */
};

/* Takes a call's text out of the buffer. It is written now or, in a flood, within milliseconds. */
void print_deliver(struct print_sink *sink);

/* Writes all text that was delivered. It must be the last call on a sink. */
void print_flush(struct print_sink *sink);
