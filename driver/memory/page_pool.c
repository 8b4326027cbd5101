/* The pool, and the thread that returns its idle runs to the system. */
#include "driver/memory/page_pool.h"

#include "base/os/clock.h"
#include "base/os/pages.h"
#include "base/os/thread.h"
#include "base/parking.h"
#include "topology/topology.h"

#include <string.h>

enum {
    POOL_CAPACITY = 64,
    POOL_MOST_BYTES = 1 << 30,
    POOL_FRACTION = 8, /* nor does the pool hold more than this fraction of all memory */
    IDLE_NANOSECONDS = 1000000000,
};

struct idle_pages {
    struct pages pages;
    uint64_t expires_at;
};

static struct {
    struct mutex lock;                     /* guards the rest */
    struct idle_pages idle[POOL_CAPACITY]; /* oldest first */
    size_t count, bytes;
    bool is_trimming; /* the thread runs */
} pool;

static struct pages pool_remove(size_t index)
{
    struct pages pages = pool.idle[index].pages;
    pool.count--;
    pool.bytes -= pages.size;
    memmove(&pool.idle[index], &pool.idle[index + 1], (pool.count - index) * sizeof *pool.idle);
    return pages;
}

static void pool_drop(size_t index)
{
    struct pages pages = pool_remove(index);
    pages_unmap(pages.start, pages.size);
}

static void pool_empty(void)
{
    while (pool.count)
        pool_drop(0);
}

/* The child starts with an empty pool, since it has no thread to trim one. */
HOLD_THROUGH_FORK(&pool.lock, pool.is_trimming = false; pool_empty())

static void *trim_until_empty(void *unused)
{
    for (uint64_t next = clock_nanoseconds() + IDLE_NANOSECONDS; next;) {
        park(&(struct parking){0}, next);
        HOLD(&pool.lock);
        while (pool.count && pool.idle[0].expires_at <= clock_nanoseconds())
            pool_drop(0);
        next = pool.count ? pool.idle[0].expires_at : 0;
        pool.is_trimming = next;
    }
    return unused;
}

void page_pool_give(struct pages pages)
{
    uint64_t fraction = topology_machine()->memory_bytes / POOL_FRACTION;
    size_t limit = fraction < POOL_MOST_BYTES ? fraction : POOL_MOST_BYTES;
    mutex_lock(&pool.lock);
    if (!pool.is_trimming && pages.size <= limit)
        pool.is_trimming = thread_start("weft-memory", trim_until_empty, NULL);
    bool is_kept = pool.is_trimming && pages.size <= limit;
    if (is_kept) {
        while (pool.count == POOL_CAPACITY || pool.bytes + pages.size > limit)
            pool_drop(0);
        pool.idle[pool.count++] =
            (struct idle_pages){pages, clock_nanoseconds() + IDLE_NANOSECONDS};
        pool.bytes += pages.size;
    }
    mutex_unlock(&pool.lock);
    if (!is_kept)
        pages_unmap(pages.start, pages.size);
}

void page_pool_forget(const void *owner)
{
    HOLD(&pool.lock);
    for (size_t i = pool.count; i-- > 0;)
        if (pool.idle[i].pages.owner == owner)
            pool_drop(i);
}

/* The newest run that is at most `slack` too large: it is the likeliest to be in a cache. */
static struct pages pool_take(const void *owner, size_t size, size_t slack)
{
    HOLD(&pool.lock);
    for (size_t i = pool.count; i-- > 0;) {
        const struct pages *pages = &pool.idle[i].pages;
        if (pages->owner == owner && pages->size >= size && pages->size - size <= slack)
            return pool_remove(i);
    }
    return (struct pages){0};
}

struct pages page_pool_take(const void *owner, size_t size, bool is_exact)
{
    size += -size % PAGES_UNIT;
    struct pages pages = pool_take(owner, size, is_exact ? 0 : size / 4);
    pages.is_new = false;
    if (!pages.start)
        pages = (struct pages){pages_map(size, true), size, owner, .is_new = true};
    if (!pages.start) {
        mutex_lock(&pool.lock);
        pool_empty();
        mutex_unlock(&pool.lock);
        pages.start = pages_map(size, true);
    }
    return pages;
}
