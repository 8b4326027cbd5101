/* Each call is written at once, for as long as the time spent on that stays within an allowance.
 * Past it, text gathers in pages. A watcher thread writes what a hang would hold back there. The
 * driver has no signal handler, so for a crash it shares the pages with a helper that outlives it.
 */
#include "driver/code/print_sink.h"

#include "base/os/thread.h"
#include "base/parking.h"
#include "base/settings.h"
#include "driver/compiler/compiler_client.h"
#include "topology/topology.h"
#include "weft/print_pages.h"

#include <stdio.h>
#include <string.h>

/* Writing single calls may take a burst of time, and after that a fraction of all time. */
enum { BURST_NANOSECONDS = 4000000, FRACTION = 100 };
/* The helper keeps stdout open, which delays a reader that waits for its end. */
enum { WATCH_NANOSECONDS = 10000000, MOST_IDLE_WATCHES = 10 };

/* The time by which the writes so far will have been paid for. */
static _Atomic uint64_t paid_at;

/* All under `lock`, but that a page's thread adds to its text and `used`. */
static struct flood {
    struct mutex lock;
    unsigned watches_left; /* 0 if there is no watcher */
    struct heir heir;      /* its memory, unless NULL, holds the pages */
    bool is_taken[WEFT_PRINT_PAGES];
} flood;

static void write_text(const char *text, size_t size)
{
    if (!size)
        return;
    fwrite(text, 1, size, stdout);
    fflush(stdout);
}

static void write_page(struct weft_print_page *page)
{
    unsigned used = page->used;
    write_text(page->text + page->written, used - page->written);
    page->written = used;
}

static void *watch(void *unused)
{
    topology_unpin(thread_self());
    struct heir heir =
        compiler_start_heir(WEFT_PRINT_OPTION, WEFT_PRINT_PAGES * sizeof(struct weft_print_page));
    struct parking nap = {0};
    mutex_lock(&flood.lock);
    flood.heir = heir;
    while (--flood.watches_left) {
        mutex_unlock(&flood.lock);
        park(&nap, clock_nanoseconds() + WATCH_NANOSECONDS);
        mutex_lock(&flood.lock);
        for (size_t i = 0; i < WEFT_PRINT_PAGES; i++)
            if (flood.is_taken[i]) {
                write_page((struct weft_print_page *)heir.memory + i);
                flood.watches_left = MOST_IDLE_WATCHES;
            }
    }
    heir_release(&flood.heir);
    mutex_unlock(&flood.lock);
    return unused;
}

/* The child of a fork has none of the threads. */
static void forget_flood(void)
{
    heir_release(&flood.heir);
    flood = (struct flood){0};
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    watch_for_fork(NULL, NULL, forget_flood);
}

/* NULL if none is free, or there is no helper yet. */
static struct weft_print_page *take_page(void)
{
    struct weft_print_page *page = NULL;
    mutex_lock(&flood.lock);
    if (flood.watches_left || thread_start("weft-printf", watch, NULL))
        flood.watches_left = MOST_IDLE_WATCHES;
    for (size_t i = 0; flood.heir.memory && !page && i < WEFT_PRINT_PAGES; i++)
        if (!flood.is_taken[i]) {
            flood.is_taken[i] = true;
            page = (struct weft_print_page *)flood.heir.memory + i;
        }
    mutex_unlock(&flood.lock);
    return page;
}

/* Returns false if the text does not fit. */
static bool add_to_page(struct weft_print_page *page, const char *text, size_t size)
{
    unsigned used = atomic_load_explicit(&page->used, memory_order_relaxed);
    if (size > sizeof page->text - used)
        return false;
    memcpy(page->text + used, text, size);
    atomic_store_explicit(&page->used, used + (unsigned)size, memory_order_release);
    return true;
}

void print_deliver(struct print_sink *sink)
{
    size_t size = sink->used;
    sink->used = 0;
    if (sink->page && add_to_page(sink->page, sink->buffer, size))
        return;
    print_flush(sink);
    uint64_t start = clock_nanoseconds(), due = paid_at;
    if (due > start + (uint64_t)BURST_NANOSECONDS * FRACTION && !settings()->check)
        sink->page = take_page();
    if (sink->page && add_to_page(sink->page, sink->buffer, size))
        return;
    write_text(sink->buffer, size);
    /* One write that the system holds up, or whose reader is slow, does not make a flood. */
    const uint64_t most_cost = BURST_NANOSECONDS / 64, cost = clock_nanoseconds() - start;
    paid_at = (due > start ? due : start) + (cost < most_cost ? cost : most_cost) * FRACTION;
}

void print_flush(struct print_sink *sink)
{
    struct weft_print_page *page = sink->page;
    if (!page)
        return;
    mutex_lock(&flood.lock);
    write_page(page);
    page->used = 0; /* first, or a crash here would repeat the text */
    page->written = 0;
    flood.is_taken[page - (struct weft_print_page *)flood.heir.memory] = false;
    mutex_unlock(&flood.lock);
    sink->page = NULL;
}
