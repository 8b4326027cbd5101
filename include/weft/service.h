/* What a running kernel can ask of the driver. Both C and OpenCL C read this file. Like the rest of
 * the work-group ABI, it may change with any build. */
#pragma once

/* A request has up to four operands and a result, all of 64 bits. */
enum weft_service {
    WEFT_SERVICE_FAIL_ASSERTION, /* a struct weft_assertion; it does not return */
};

struct weft_assertion {
    const char *expression, *file, *function; /* any may be NULL */
    long line;
    unsigned long global_id[3], local_id[3];
};
