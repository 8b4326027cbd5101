/* A queue of freed storage, and a count of it for each class of addresses. */
#include "driver/memory/quarantine.h"

#include "base/os/lock.h"
#include "weft/check.h"

#include <string.h>

/* The latest entry stays whatever its size. */
enum { MOST_ENTRIES = 1024, MOST_BYTES = 256 << 20 };

static struct mutex lock;
/* Under `lock`, the oldest first. */
static struct freed entries[MOST_ENTRIES];
static size_t entry_count, total_bytes;
/* Written under `lock`. */
static _Atomic uint32_t filter[WEFT_FREED_CLASSES];

static void count_pages(const struct freed *freed, uint32_t change)
{
    uintptr_t start = (uintptr_t)freed->storage.data;
    for (uintptr_t page = start >> WEFT_FREED_PAGE_BITS;
         page <= (start + freed->size - 1) >> WEFT_FREED_PAGE_BITS; page++)
        filter[page % WEFT_FREED_CLASSES] += change;
}

static void evict(size_t index)
{
    count_pages(&entries[index], UINT32_MAX);
    storage_finish(&entries[index].storage);
    total_bytes -= entries[index].size;
    entry_count--;
    memmove(entries + index, entries + index + 1, (entry_count - index) * sizeof *entries);
}

void quarantine_add(struct freed freed)
{
    HOLD(&lock);
    while (entry_count == MOST_ENTRIES || (entry_count && total_bytes + freed.size > MOST_BYTES))
        evict(0);
    entries[entry_count++] = freed;
    total_bytes += freed.size;
    count_pages(&freed, 1);
}

void quarantine_empty(const struct heap *heap)
{
    HOLD(&lock);
    for (size_t i = entry_count; i-- > 0;)
        if (entries[i].heap == heap)
            evict(i);
}

bool quarantine_find(const void *pointer, struct freed *result)
{
    uintptr_t address = (uintptr_t)pointer;
    if (!filter[(address >> WEFT_FREED_PAGE_BITS) % WEFT_FREED_CLASSES])
        return false;
    HOLD(&lock);
    for (size_t i = 0; i < entry_count; i++)
        if (address - (uintptr_t)entries[i].storage.data < entries[i].size) {
            *result = entries[i];
            return true;
        }
    return false;
}

const void *quarantine_filter(void)
{
    return (const void *)filter;
}
