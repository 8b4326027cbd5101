/* Under WEFT_CHECK, the storage of the allocations that were freed last is kept from other uses, so
 * that a kernel which still reaches for it is caught, and does no harm. */
#pragma once

#include "driver/memory/storage.h"

struct freed {
    struct storage storage;
    size_t size;
    const struct heap *heap;
};

/* Takes over the storage. */
void quarantine_add(struct freed freed);
/* Finishes all storage of a heap. */
void quarantine_empty(const struct heap *heap);

/* Copies out the entry that `pointer` points into, if there is one. */
bool quarantine_find(const void *pointer, struct freed *result);

/* The `freed` of struct weft_check. */
const void *quarantine_filter(void);
