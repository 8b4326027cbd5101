/* The bytes behind buffers, images and shared allocations. None lie on the host's heap, and none of
 * the driver's bookkeeping lies among them, so a kernel that strays a little corrupts neither. */
#pragma once

#include "topology/thread_set.h"

#include <stdbool.h>
#include <stddef.h>

enum { STORAGE_CLASSES = 22 };

/* Where one context's storage comes from. Heaps never pass bytes to each other. Empty when zeroed,
 * and guarded by a lock in storage.c. */
struct heap {
    struct slab *open[STORAGE_CLASSES]; /* the slabs that have a free cell, by kind of cell */
    size_t cell_count;                  /* in use */

    /* Constant. Pages lie on the NUMA nodes of these threads; with none, the first touch decides.
     */
    struct thread_set threads;
    /* They are several devices', on several nodes. Nobody knows yet which of them will use an
     * object, so the first touch or a migration decides, and no pages are used again. */
    bool is_shared;
};

/* Completes a zeroed heap. */
void heap_init(struct heap *heap, const struct thread_set *threads, bool has_several_devices);

struct storage {
    unsigned char *data; /* NULL when empty */
    struct slab *slab;   /* that holds `data` */
};

/* `alignment` is 0 or a power of two; the result is aligned to at least WEFT_ALIGNMENT. The bytes
 * are not initialized. Returns false when out of memory. */
bool storage_init(struct storage *storage, struct heap *heap, size_t size, size_t alignment);
void storage_finish(const struct storage *storage);

/* The offsets from `first` up to `end` of a mapping, or nothing if that is NULL. */
struct page_span {
    unsigned char *mapping;
    size_t first, end;
};

/* The pages around some of a storage's bytes, if they may be anywhere but where they belong: those
 * of a large object in a shared heap. */
struct page_span storage_movable(const struct storage *storage, const void *start, size_t size);

/* Puts the pages on the nodes of the threads that get the same parts of a range. */
void page_span_place(struct page_span span, const struct thread_set *threads);

/* Ends a heap, all of whose storage has been finished. */
void heap_finish(struct heap *heap);
