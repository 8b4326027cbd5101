/* The bytes behind buffers, images and shared allocations. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct storage {
    unsigned char *data; /* NULL when empty */
    void *block;         /* the allocation that holds `data` */
    size_t mapped_size;  /* of `block` if it is a mapping of its own, or 0 if it is on the heap */
};

/* The most that one object may ask for. */
size_t storage_largest(void);

/* `alignment` is 0 or a power of two; the result is aligned to at least WEFT_ALIGNMENT. The bytes
 * are not initialized. Returns false when out of memory. */
bool storage_init(struct storage *storage, size_t size, size_t alignment);
void storage_finish(const struct storage *storage);
