/* Each end of a pipe has two counters that only grow, and in this order:
 *
 *     read.committed <= read.reserved <= write.committed <= write.reserved
 *
 * Reservations are committed in any order, so each packet has a mark, and `committed` moves on over
 * the marked ones. */
#include "driver/memory/pipe.h"

#include <string.h>

struct pipe_end {
    uint64_t reserved, committed;
};

/* The marks follow, then the packets. */
struct pipe {
    struct weft_pipe ring;
    _Alignas(64) struct mutex lock; /* guards all below, on another cache line than `ring` */
    struct pipe_end ends[2];
    bool is_committed[];
};

static size_t head_bytes(cl_uint capacity)
{
    return (sizeof(struct pipe) + capacity + 63) & ~(size_t)63;
}

size_t pipe_bytes(cl_uint packet_bytes, cl_uint capacity)
{
    return head_bytes(capacity) + (size_t)packet_bytes * capacity;
}

cl_mem pipe_create(cl_context context, cl_mem_flags flags, cl_uint packet_bytes, cl_uint capacity)
{
    cl_mem memory =
        memory_create(context, CL_MEM_OBJECT_PIPE, flags, pipe_bytes(packet_bytes, capacity), NULL);
    if (!memory)
        return NULL;
    struct pipe *pipe = memset(memory->data, 0, head_bytes(capacity));
    pipe->ring = (struct weft_pipe){(char *)pipe + head_bytes(capacity), capacity, packet_bytes};
    memory->size = (size_t)packet_bytes * capacity;
    return memory;
}

static uint64_t available(const struct pipe *pipe, enum weft_pipe_end end)
{
    uint64_t room = end == WEFT_PIPE_WRITE ? pipe->ring.capacity : 0;
    return pipe->ends[!end].committed + room - pipe->ends[end].reserved;
}

static uint64_t reserve(struct pipe *pipe, enum weft_pipe_end end, uint32_t count)
{
    if (count > available(pipe, end))
        return WEFT_NO_HANDLE;
    uint64_t first = pipe->ends[end].reserved % pipe->ring.capacity;
    pipe->ends[end].reserved += count;
    return first << 32 | count;
}

static uint32_t after(const struct pipe *pipe, uint32_t index)
{
    return index + 1 == pipe->ring.capacity ? 0 : index + 1;
}

static void commit(struct pipe *pipe, struct pipe_end *end, uint64_t reservation)
{
    uint32_t index = reservation >> 32, count = (uint32_t)reservation;
    if (index >= pipe->ring.capacity || count > end->reserved - end->committed)
        return;
    for (; count; count--, index = after(pipe, index))
        pipe->is_committed[index] = true;
    for (index = end->committed % pipe->ring.capacity;
         end->committed < end->reserved && pipe->is_committed[index]; index = after(pipe, index)) {
        pipe->is_committed[index] = false;
        end->committed++;
    }
}

bool pipe_move(struct weft_pipe *ring, enum weft_pipe_end end, void *packet, size_t bytes)
{
    if (bytes > ring->packet_bytes)
        return false;
    struct pipe *pipe = (struct pipe *)ring;
    HOLD_SPINNING(&pipe->lock);
    uint64_t reservation = reserve(pipe, end, 1);
    if (reservation == WEFT_NO_HANDLE)
        return false;
    char *place = ring->packets + (reservation >> 32) * ring->packet_bytes;
    memcpy(end == WEFT_PIPE_READ ? packet : place, end == WEFT_PIPE_READ ? place : packet, bytes);
    commit(pipe, &pipe->ends[end], reservation);
    return true;
}

uint64_t pipe_reserve(struct weft_pipe *ring, enum weft_pipe_end end, uint32_t count)
{
    struct pipe *pipe = (struct pipe *)ring;
    HOLD_SPINNING(&pipe->lock);
    return reserve(pipe, end, count);
}

void pipe_commit(struct weft_pipe *ring, enum weft_pipe_end end, uint64_t reservation)
{
    struct pipe *pipe = (struct pipe *)ring;
    HOLD_SPINNING(&pipe->lock);
    commit(pipe, &pipe->ends[end], reservation);
}

uint32_t pipe_count(struct weft_pipe *ring)
{
    struct pipe *pipe = (struct pipe *)ring;
    HOLD_SPINNING(&pipe->lock);
    return (uint32_t)available(pipe, WEFT_PIPE_READ);
}
