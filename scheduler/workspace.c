/* Each thread has one mapping, which grows to the largest need so far. Pages cost nothing until a
 * kernel touches them, and then come from the thread's own NUMA node. They follow a thread that
 * moves to another, as when a sub-device pins it. */
#include "scheduler/workspace.h"

#include "base/cpu.h"
#include "base/os/pages.h"
#include "base/os/thread.h"
#include "topology/topology.h"
#include "weft/abi.h"

#include <stdlib.h>
#include <string.h>

enum { GRANULE_BYTES = 4 << 20, KEPT_BYTES = 64 << 20 };

/* Private arrays lie up to 64 times as far apart as on a stack, where programs get away with an
 * index that is some way out. */
enum { ARENA_MARGIN = 4 << 20 };

/* Three such parts do not overflow a size_t, and no machine maps one. */
#define MOST_PART_BYTES (SIZE_MAX / 4)

struct mapping {
    char *start;
    size_t bytes;
    int node;
};

static void unmap(struct mapping *mapping)
{
    if (mapping->start)
        pages_unmap(mapping->start, mapping->bytes);
    *mapping = (struct mapping){0};
}

static void destroy(void *mapping)
{
    unmap(mapping);
    free(mapping);
}

THREAD_VARIABLE(own_mapping, destroy)

/* NULL when out of memory. */
static struct mapping *find_mapping(void)
{
    struct mapping *mapping = thread_get(&own_mapping);
    if (mapping)
        return mapping;
    mapping = calloc(1, sizeof *mapping);
    if (thread_set(&own_mapping, mapping))
        return mapping;
    free(mapping);
    return NULL;
}

static size_t round_up(size_t bytes, size_t multiple)
{
    return (bytes + multiple - 1) / multiple * multiple;
}

static bool grow(struct mapping *mapping, size_t bytes)
{
    unmap(mapping);
    bytes = round_up(bytes, GRANULE_BYTES);
    void *start = pages_map(bytes, false);
    if (!start)
        return false;
    *mapping = (struct mapping){start, bytes, topology_node_here()};
    return true;
}

static size_t padded(size_t bytes)
{
    return round_up(bytes, WEFT_ALIGNMENT) + WEFT_PADDING;
}

/* A masked load takes hundreds of cycles if an idle lane lies in a page that was never touched. */
static void touch_padding_around(const volatile char *part, size_t bytes)
{
    if (bytes) {
        (void)part[-1];
        (void)part[bytes + WEFT_PADDING - 1];
    }
}

static bool lay_out(const struct work *work, struct workspace *workspace)
{
    if ((work->local_bytes | work->arena_bytes | work->print_bytes) > MOST_PART_BYTES)
        return false;
    size_t local = round_up(WEFT_PADDING, WEFT_MOST_ALIGNMENT);
    size_t margin = work->arena_bytes ? ARENA_MARGIN : 0;
    size_t arena = local + padded(work->local_bytes) + margin;
    size_t print = arena + padded(work->arena_bytes) + margin;
    size_t end = print + padded(work->print_bytes);
    struct mapping *mapping = find_mapping();
    if (!mapping || (end > mapping->bytes && !grow(mapping, end)))
        return false;
    char *start = mapping->start;
    int node = work->local_bytes | work->arena_bytes ? topology_node_here() : mapping->node;
    if (node != mapping->node)
        topology_bind(start, mapping->bytes, node);
    mapping->node = node;
    touch_padding_around(start + local, work->local_bytes);
    touch_padding_around(start + arena, work->arena_bytes);
    *workspace = (struct workspace){start + local, start + arena, start + print};
    return true;
}

int workspace_run(const struct work *work, uint64_t first, uint64_t end)
{
    struct workspace workspace = {0};
    bool is_plain = work->float_mode == FLOAT_MODE_ANY && /* such as a copy */
                    !(work->local_bytes | work->arena_bytes | work->print_bytes);
    if (!is_plain && !lay_out(work, &workspace))
        return WORK_OUT_OF_MEMORY;
    if (work->float_mode == FLOAT_MODE_ANY)
        return work->run(work, first, end, &workspace);

    /* Writing the mode stalls the pipeline, and most threads are in the right one already. */
    struct float_state before = float_state_get(), during = before;
    during.control = (before.control & FLOAT_CONTROL_FLAGS) | FLOAT_CONTROL_IEEE;
    if (work->float_mode == FLOAT_MODE_FLUSH_TO_ZERO)
        during.control |= FLOAT_CONTROL_FLUSH_TO_ZERO;
    if (during.control != before.control)
        float_state_set(during);
    int status = work->run(work, first, end, &workspace);
    struct float_state after = float_state_get();
    if (memcmp(&after, &before, sizeof before) != 0)
        float_state_set(before);
    return status;
}

void workspace_trim(bool expects_work)
{
    struct mapping *mapping = thread_get(&own_mapping);
    if (mapping && mapping->bytes > (expects_work ? KEPT_BYTES : GRANULE_BYTES))
        unmap(mapping);
}
