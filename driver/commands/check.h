/* The driver's part in the checking mode: it tells checked code how far its arguments reach, lends
 * it shadow memory, and reports what it finds. */
#pragma once

#include "base/os/lock.h"
#include "driver/program/kernel.h"
#include "weft/check.h"

/* What the driver knows of an argument besides its extent. */
struct checked_argument {
    cl_mem buffer; /* which the launch holds; or NULL */
    const unsigned char *pointer;
    uint64_t size;
    bool is_freed;
};

/* What a launch adds under WEFT_CHECK. */
struct checked_launch {
    cl_context context; /* the command's queue holds it */
    struct function *function;
    const struct weft_code *code;
    const struct weft_range *range;
    size_t local_bytes; /* with shadow memory */
    /* Any thread that runs a part adds to these. The one that ends a run takes the verdict. */
    _Atomic uint64_t groups_done;
    atomic_bool has_failed;

    /* The first part of a run completes the fields below, under the lock. */
    struct mutex lock;
    bool is_running;
    struct cells *cells; /* or NULL */
    struct weft_check layout;
    struct checked_argument *arguments;
    struct weft_extent extents[]; /* and last, weft_check's `elsewhere` */
};

/* `local_bytes` is what the kernel itself needs. `code` and `range` must outlive the result, which
 * is NULL when out of memory. */
struct checked_launch *check_create(cl_kernel kernel, struct function *function,
                                    const struct weft_code *code, const struct weft_range *range,
                                    size_t local_bytes);
void check_destroy(struct checked_launch *launch);

/* Runs some groups. A fault fails only the part that ends last, so that all groups are checked. */
cl_int check_run(struct checked_launch *launch, const void *arguments, uint64_t first, uint64_t end,
                 struct weft_context context);
