/* The pool, and the thread that returns its idle runs to the system. */
#include "driver/memory/pages.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/thread.h"
#include "topology/topology.h"

#include <string.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20,
    MAPPING_UNIT = 64 << 10, /* a multiple of every system's page size */
    POOL_SLOTS = 64,
    POOL_MOST_BYTES = 1 << 30,
    POOL_FRACTION = 8, /* nor does the pool hold more than this fraction of all memory */
    IDLE_NANOSECONDS = 1000000000,
};

struct idle_pages {
    struct pages pages;
    uint64_t expires_at;
};

static struct {
    pthread_mutex_t lock;               /* guards the rest */
    struct idle_pages idle[POOL_SLOTS]; /* oldest first */
    size_t count, bytes;
    bool is_trimming; /* the thread runs */
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void pool_lock(void)
{
    pthread_mutex_lock(&pool.lock);
}

static void pool_unlock(void)
{
    pthread_mutex_unlock(&pool.lock);
}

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
    munmap(pages.start, pages.size);
}

/* The child of a fork starts so too: it has no thread to trim the pool. */
static void empty_and_unlock(void)
{
    while (pool.count)
        pool_drop(0);
    pool_unlock();
}

static void reset_in_child(void)
{
    pool.is_trimming = false;
    empty_and_unlock();
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(pool_lock, pool_unlock, reset_in_child);
}

static void *trim_until_empty(void *unused)
{
    struct parking timer = PARKING_INITIALIZER;
    for (uint64_t next = clock_nanoseconds() + IDLE_NANOSECONDS; next;) {
        park_until(&timer, next);
        pool_lock();
        while (pool.count && pool.idle[0].expires_at <= clock_nanoseconds())
            pool_drop(0);
        next = pool.count ? pool.idle[0].expires_at : 0;
        pool.is_trimming = next;
        pool_unlock();
    }
    return unused;
}

void pages_give(struct pages pages)
{
    uint64_t fraction = topology_machine()->memory_bytes / POOL_FRACTION;
    size_t limit = fraction < POOL_MOST_BYTES ? fraction : POOL_MOST_BYTES;
    pthread_t thread;
    pool_lock();
    if (!pool.is_trimming && pages.size <= limit)
        pool.is_trimming = thread_start(&thread, "weft-memory", trim_until_empty, NULL);
    bool is_kept = pool.is_trimming && pages.size <= limit;
    if (is_kept) {
        while (pool.count == POOL_SLOTS || pool.bytes + pages.size > limit)
            pool_drop(0);
        pool.idle[pool.count++] =
            (struct idle_pages){pages, clock_nanoseconds() + IDLE_NANOSECONDS};
        pool.bytes += pages.size;
    }
    pool_unlock();
    if (!is_kept)
        munmap(pages.start, pages.size);
}

void pages_forget(const void *owner)
{
    pool_lock();
    for (size_t i = pool.count; i-- > 0;)
        if (pool.idle[i].pages.owner == owner)
            pool_drop(i);
    pool_unlock();
}

/* The newest run that is at most a quarter too large: it is the likeliest to be in a cache. */
static struct pages pool_take(const void *owner, size_t size)
{
    struct pages found = {0};
    pool_lock();
    for (size_t i = pool.count; i-- > 0 && !found.start;) {
        const struct pages *pages = &pool.idle[i].pages;
        if (pages->owner == owner && pages->size >= size && pages->size - size <= size / 4)
            found = pool_remove(i);
    }
    pool_unlock();
    return found;
}

/* A run that can hold a huge page starts on one. */
static unsigned char *map(size_t size)
{
    size_t slack = size >= HUGE_PAGE ? HUGE_PAGE : 0;
    unsigned char *start =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (slack) {
        size_t before = -(uintptr_t)start % HUGE_PAGE;
        if (before)
            munmap(start, before);
        start += before;
        munmap(start + size, slack - before);
        madvise(start, size, MADV_HUGEPAGE);
    }
    return start;
}

struct pages pages_take(const void *owner, size_t size)
{
    size += -size % MAPPING_UNIT;
    struct pages pages = pool_take(owner, size);
    if (!pages.start)
        pages = (struct pages){map(size), size, owner};
    if (!pages.start) {
        pool_lock();
        empty_and_unlock();
        pages.start = map(size);
    }
    return pages;
}
