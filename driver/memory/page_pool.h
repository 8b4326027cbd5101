/* Runs of pages for storage.c. A freed run waits for a moment in a bounded pool, because faulting
 * fresh pages in costs more than most kernels do. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct pages {
    unsigned char *start; /* NULL when out of memory */
    size_t size;
    const void *owner;
    bool is_new; /* straight from the system */
};

/* At least `size` bytes, or with `is_exact` as few more as can be, which are zeros or what the same
 * owner left there. */
struct pages page_pool_take(const void *owner, size_t size, bool is_exact);
void page_pool_give(struct pages pages);

/* Unmaps the runs of an owner that ends, since another may get its address. */
void page_pool_forget(const void *owner);
