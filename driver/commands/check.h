/* The driver's part in the checking mode: it tells checked code how far its arguments reach, lends
 * it shadow memory, and reports what it finds. */
#pragma once

#include "driver/program/kernel.h"
#include "weft/check.h"

/* What a launch adds under WEFT_CHECK. One allocation: free() it. */
struct checked_launch {
    cl_context context; /* the command's queue holds it */
    struct function *function;
    const struct weft_code *code;
    const struct weft_range *range;
    struct weft_check layout;
    size_t local_bytes; /* with shadow memory */
    /* Any thread that runs a part adds to these. The one that ends a run takes the verdict. */
    _Atomic uint64_t groups_done;
    atomic_bool has_failed;
    struct weft_extent extents[];
};

/* `flags`, as they must be for checked code with these arguments. */
uint32_t check_variant_flags(cl_kernel kernel, uint32_t flags);

/* `local_bytes` is what the kernel itself needs. `code` and `range` must outlive the result, which
 * is NULL when out of memory. */
struct checked_launch *check_create(cl_kernel kernel, struct function *function,
                                    const struct weft_code *code, const struct weft_range *range,
                                    size_t local_bytes);

/* Runs some groups. A fault fails only the part that ends last, so that all groups are checked. */
cl_int check_run(struct checked_launch *launch, const void *arguments, uint64_t first, uint64_t end,
                 struct weft_context context);
