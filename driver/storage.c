/* Small allocations come from the heap. Large ones are mappings on huge pages, and freed mappings
 * wait in a bounded pool, because faulting fresh pages in costs more than most kernels do. */
#include "driver/storage.h"

#include "topology/topology.h"
#include "weft/abi.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    SMALLEST_MAPPED = 128 << 10,
    HUGE_PAGE = 2 << 20,
    MAPPING_UNIT = 64 << 10, /* a multiple of every system's page size */
    /* Successive large allocations start a step further into their mappings. Otherwise element i
     * of every buffer would fall in the same cache set, and loads would seem to depend on stores.
     * None starts on a page: a copy to malloc's large blocks, 16 bytes past one, is slow on Zen 3.
     */
    STAGGER_STEP = 4096 + 9 * WEFT_ALIGNMENT,
    STAGGER_COUNT = 16,
    POOL_SLOTS = 64,
    POOL_MOST_BYTES = 1 << 30,
    POOL_SHARE_OF_MEMORY = 8, /* nor does the pool hold more than this fraction of all memory */
};

struct block {
    void *start;
    size_t size;
};

static struct {
    pthread_mutex_t lock;            /* guards the rest */
    struct block blocks[POOL_SLOTS]; /* oldest first */
    size_t count, bytes;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void pool_lock(void)
{
    pthread_mutex_lock(&pool.lock);
}

static void pool_unlock(void)
{
    pthread_mutex_unlock(&pool.lock);
}

__attribute__((constructor)) static void keep_pool_usable_after_fork(void)
{
    pthread_atfork(pool_lock, pool_unlock, pool_unlock);
}

static size_t round_up(size_t value, size_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

static struct block pool_remove(size_t index)
{
    struct block block = pool.blocks[index];
    pool.count--;
    pool.bytes -= block.size;
    memmove(&pool.blocks[index], &pool.blocks[index + 1], (pool.count - index) * sizeof block);
    return block;
}

static void pool_drop_oldest(void)
{
    struct block block = pool_remove(0);
    munmap(block.start, block.size);
}

/* The newest block that is at most a quarter too large: it is the likeliest to be in a cache. */
static struct block pool_take(size_t size)
{
    struct block block = {0};
    pool_lock();
    for (size_t i = pool.count; i-- > 0 && !block.start;)
        if (pool.blocks[i].size >= size && pool.blocks[i].size - size <= size / 4)
            block = pool_remove(i);
    pool_unlock();
    return block;
}

static void pool_give(struct block block)
{
    uint64_t share = topology_machine()->memory_bytes / POOL_SHARE_OF_MEMORY;
    size_t limit = share < POOL_MOST_BYTES ? share : POOL_MOST_BYTES;
    if (block.size > limit) {
        munmap(block.start, block.size);
        return;
    }
    pool_lock();
    while (pool.count == POOL_SLOTS || pool.bytes + block.size > limit)
        pool_drop_oldest();
    pool.blocks[pool.count++] = block;
    pool.bytes += block.size;
    pool_unlock();
}

static void pool_empty(void)
{
    pool_lock();
    while (pool.count)
        pool_drop_oldest();
    pool_unlock();
}

/* A block that can hold a huge page starts on one. */
static struct block block_map(size_t size)
{
    size_t slack = size >= HUGE_PAGE ? HUGE_PAGE : 0;
    char *start =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return (struct block){0};
    if (slack) {
        size_t before = -(uintptr_t)start % HUGE_PAGE;
        if (before)
            munmap(start, before);
        start += before;
        munmap(start + size, slack - before);
        madvise(start, size, MADV_HUGEPAGE);
    }
    return (struct block){start, size};
}

static bool storage_init_mapped(struct storage *storage, size_t size, size_t alignment)
{
    static atomic_uint turn;
    size_t needed = round_up(size + alignment + (size_t)STAGGER_STEP * STAGGER_COUNT, MAPPING_UNIT);
    struct block block = pool_take(needed);
    if (!block.start)
        block = block_map(needed);
    if (!block.start) {
        pool_empty();
        block = block_map(needed);
    }
    if (!block.start)
        return false;
    size_t steps = 1 + atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed) % STAGGER_COUNT;
    unsigned char *data = (unsigned char *)block.start + steps * STAGGER_STEP;
    data += -(uintptr_t)data % alignment;
    *storage = (struct storage){data, block.start, block.size};
    return true;
}

size_t storage_largest(void)
{
    return topology_machine()->memory_bytes / 2 & ~(size_t)(HUGE_PAGE - 1);
}

bool storage_init(struct storage *storage, size_t size, size_t alignment)
{
    if (alignment < WEFT_ALIGNMENT)
        alignment = WEFT_ALIGNMENT;
    if (size > SIZE_MAX / 4 || alignment > SIZE_MAX / 4)
        return false;
    if (size >= SMALLEST_MAPPED)
        return storage_init_mapped(storage, size, alignment);
    void *block = aligned_alloc(alignment, round_up(size, alignment));
    *storage = (struct storage){block, block, 0};
    return block;
}

void storage_finish(const struct storage *storage)
{
    if (storage->mapped_size)
        pool_give((struct block){storage->block, storage->mapped_size});
    else
        free(storage->block);
}
