/* The bytes behind buffers, images and shared allocations. None lie on the host's heap, and none of
 * the driver's bookkeeping lies among them, so a kernel that strays a little corrupts neither. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { STORAGE_CLASSES = 22 };

/* Where one context's storage comes from. Heaps never pass bytes to each other. Empty when zeroed,
 * and guarded by a lock in storage.c. */
struct heap {
    struct slab *open[STORAGE_CLASSES]; /* the slabs that have a free cell, by kind of cell */
    size_t cell_count;                  /* in use */
};

struct storage {
    unsigned char *data; /* NULL when empty */
    struct slab *slab;   /* that holds `data` */
};

/* `alignment` is 0 or a power of two; the result is aligned to at least WEFT_ALIGNMENT. The bytes
 * are not initialized. Returns false when out of memory. */
bool storage_init(struct storage *storage, struct heap *heap, size_t size, size_t alignment);
void storage_finish(const struct storage *storage);

/* Ends a heap, all of whose storage has been finished. */
void heap_finish(struct heap *heap);
