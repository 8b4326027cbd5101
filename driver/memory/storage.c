/* A slab is a run of pages, cut into equal cells between two margins. Small objects share a slab,
 * and a large one is the only cell of its own. */
#include "driver/memory/storage.h"

#include "base/os/lock.h"
#include "base/os/pages.h"
#include "driver/memory/page_pool.h"
#include "topology/stripes.h"
#include "weft/abi.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    LARGEST_CELL = WEFT_ALIGNMENT << (STORAGE_CLASSES / 2 - 1),
    /* Successive objects start a step further into their pages. Otherwise element i of every buffer
     * would fall in the same cache set, and loads would seem to depend on stores. No large one
     * starts on a page: a copy to malloc's large blocks, 16 bytes past one, is slow on Zen 3. */
    STAGGER_STEP = 4096 + 9 * WEFT_ALIGNMENT,
    STAGGER_COUNT = 16,
    /* Takes what a range that is rounded up to 1024 work-items writes past an array of double4. */
    MARGIN = (32 << 10) + STAGGER_STEP,
    /* Cells have margins between them too, which costs a page each, until a heap has this many. */
    MOST_SPACED_CELLS = 4096,
    MOST_SLAB_CELLS = 64,
    /* A slab stays below the size of a huge page, of which its cells would touch little. */
    MOST_SLAB_BYTES = 1 << 20,
};

struct slab {
    struct pages pages;
    struct heap *heap;
    size_t stride; /* between cells; 0 if there is only one */
    /* Under `lock`. */
    uint64_t all_cells, free_cells; /* a bit for each */
    struct slab **list;             /* in the heap, which it is on while it has a free cell */
    struct slab *next, **link;
};

static struct mutex lock;
HOLD_THROUGH_FORK(&lock, )

void heap_init(struct heap *heap, const struct thread_set *threads, bool has_several_devices)
{
    if (!topology_can_bind())
        return;
    heap->threads = *threads;
    heap->is_shared = has_several_devices && nodes_to_fill(topology_placement(), threads) > 1;
}

void page_span_place(struct page_span span, const struct thread_set *threads)
{
    unsigned count = span.mapping ? nodes_to_fill(topology_placement(), threads) : 0;
    if (count == 0)
        return;
    struct stripe stripes[count];
    count = cut_stripes(topology_placement(), threads, span.first, span.end, stripes);
    for (const struct stripe *stripe = stripes; stripe < stripes + count; stripe++)
        topology_bind(span.mapping + stripe->first, stripe->end - stripe->first, stripe->node);
}

struct page_span storage_movable(const struct storage *storage, const void *start, size_t size)
{
    const struct slab *slab = storage->slab;
    if (!slab || slab->stride || !slab->heap->is_shared)
        return (struct page_span){0};
    size_t first = (size_t)((const unsigned char *)start - slab->pages.start);
    size_t end = size < slab->pages.size - first ? first + size : slab->pages.size;
    return (struct page_span){slab->pages.start, first - first % PAGES_UNIT,
                              end + -end % PAGES_UNIT};
}

/* Pages that are used again keep their stripes, which fit only an object of the same size. */
static struct pages take_pages(struct heap *heap, size_t bytes)
{
    unsigned nodes = heap->is_shared ? 0 : nodes_to_fill(topology_placement(), &heap->threads);
    struct pages pages = page_pool_take(heap, bytes, nodes > 1 && bytes > STRIPE_UNIT);
    if (nodes > 0 && pages.is_new)
        page_span_place((struct page_span){pages.start, 0, pages.size}, &heap->threads);
    return pages;
}

static struct slab *slab_create(struct heap *heap, size_t bytes)
{
    struct slab *slab = malloc(sizeof *slab);
    if (!slab)
        return NULL;
    *slab = (struct slab){.pages = take_pages(heap, bytes), .heap = heap};
    if (slab->pages.start)
        return slab;
    free(slab);
    return NULL;
}

static void slab_open(struct slab *slab)
{
    slab->link = slab->list;
    slab->next = *slab->list;
    if (slab->next)
        slab->next->link = &slab->next;
    *slab->list = slab;
}

static void slab_close(struct slab *slab)
{
    *slab->link = slab->next;
    if (slab->next)
        slab->next->link = slab->link;
}

static struct storage take_cell(struct heap *heap, size_t size)
{
    size_t order = 0;
    while ((size_t)WEFT_ALIGNMENT << order < size)
        order++;
    mutex_lock(&lock);
    bool is_spaced = heap->cell_count < MOST_SPACED_CELLS;
    struct slab **list = &heap->open[2 * order + is_spaced], *slab = *list;
    if (!slab) {
        mutex_unlock(&lock);
        size_t stride = ((size_t)WEFT_ALIGNMENT << order) + (is_spaced ? MARGIN : 0);
        size_t count = MOST_SLAB_BYTES / stride;
        count = count < MOST_SLAB_CELLS ? count : MOST_SLAB_CELLS;
        slab = slab_create(heap, MARGIN + count * stride + MARGIN);
        if (!slab)
            return (struct storage){0};
        slab->stride = stride;
        slab->all_cells = slab->free_cells = UINT64_MAX >> (MOST_SLAB_CELLS - count);
        slab->list = list;
        mutex_lock(&lock);
        slab_open(slab);
    }
    size_t cell = (size_t)__builtin_ctzll(slab->free_cells);
    slab->free_cells &= slab->free_cells - 1;
    if (!slab->free_cells)
        slab_close(slab);
    heap->cell_count++;
    mutex_unlock(&lock);
    return (struct storage){slab->pages.start + MARGIN + cell * slab->stride, slab};
}

/* Returns whether the slab is empty now, and no longer the heap's. */
static bool give_cell(struct slab *slab, const unsigned char *data)
{
    HOLD(&lock);
    if (!slab->free_cells)
        slab_open(slab);
    slab->free_cells |= UINT64_C(1) << (size_t)(data - slab->pages.start - MARGIN) / slab->stride;
    bool is_empty = slab->free_cells == slab->all_cells;
    if (is_empty)
        slab_close(slab);
    slab->heap->cell_count--;
    return is_empty;
}

static struct storage take_slab(struct heap *heap, size_t size)
{
    static atomic_uint serial;
    struct slab *slab = slab_create(heap, (size_t)STAGGER_STEP * STAGGER_COUNT + size + MARGIN);
    size_t steps = 1 + atomic_fetch_add_explicit(&serial, 1, memory_order_relaxed) % STAGGER_COUNT;
    return (struct storage){slab ? slab->pages.start + steps * STAGGER_STEP : NULL, slab};
}

bool storage_init(struct storage *storage, struct heap *heap, size_t size, size_t alignment)
{
    if (alignment < WEFT_ALIGNMENT)
        alignment = WEFT_ALIGNMENT;
    if (size > SIZE_MAX / 4 || alignment > SIZE_MAX / 4)
        return false;
    size += alignment - WEFT_ALIGNMENT;
    *storage = size < LARGEST_CELL ? take_cell(heap, size) : take_slab(heap, size);
    if (storage->data)
        storage->data += -(uintptr_t)storage->data % alignment;
    return storage->data;
}

void storage_finish(const struct storage *storage)
{
    struct slab *slab = storage->slab;
    if (!slab || (slab->stride && !give_cell(slab, storage->data)))
        return;
    if (slab->heap->is_shared && !slab->stride)
        pages_unmap(slab->pages.start, slab->pages.size);
    else
        page_pool_give(slab->pages);
    free(slab);
}

void heap_finish(struct heap *heap)
{
    page_pool_forget(heap);
}
