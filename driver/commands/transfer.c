/* A copy or a fill numbers the bytes of its box in order and cuts them into blocks, which the
 * threads take like work-groups. */
#include "driver/commands/transfer.h"

#include "base/cpu.h"
#include "driver/memory/allocation.h"
#include "driver/memory/taints.h"
#include "driver/object/context.h"
#include "driver/object/device.h"
#include "driver/program/binary.h"
#include "driver/queue/queue.h"
#include "topology/topology.h"

#include <string.h>

enum {
    BLOCK_BYTES = 64 << 10,              /* a multiple of every pattern's size */
    PATTERN_BYTES = 2 * LARGEST_PATTERN, /* so that a line can be read from any phase of it */
    SMALLEST_SHARED_COPY = 4 << 20,
    SMALLEST_STREAM = 4 << 20,
    SHORTEST_STREAMED_ROW = 16 << 10,
    BYTES_PER_NANOSECOND = 16,
    ROW_NANOSECONDS = 5,
};

struct transfer {
    struct command command;
    struct extent extent;
    struct box target, source;
    struct span spans[2];
    struct binary *binary;   /* retained: that of a program-scope variable; or NULL */
    bool has_taints;         /* its target does */
    unsigned char pattern[]; /* of a fill, repeated to PATTERN_BYTES */
};

typedef void piece_mover(const struct transfer *transfer, struct cursor cursor, size_t size);

/* Reading a CL_MEM_USE_HOST_PTR buffer into its own memory is allowed, and has nothing to do. */
static void copy_piece(const struct transfer *copy, struct cursor cursor, size_t size)
{
    unsigned char *target = box_address(copy->target, cursor);
    const unsigned char *source = box_address(copy->source, cursor);
    if (target != source)
        memmove(target, source, size);
}

static void set_piece(const struct transfer *fill, struct cursor cursor, size_t size)
{
    memset(box_address(fill->target, cursor), fill->pattern[0], size);
}

static void fill_piece(const struct transfer *fill, struct cursor cursor, size_t size)
{
    unsigned char *restrict target = box_address(fill->target, cursor);
    for (; size >= LARGEST_PATTERN; size -= LARGEST_PATTERN, target += LARGEST_PATTERN)
        memcpy(target, fill->pattern, LARGEST_PATTERN);
    memcpy(target, fill->pattern, size);
}

/* Writes the whole lines of a piece past the cache. The source repeats every `period` bytes, which
 * is a power of two, or 0 for never. */
static inline void stream(unsigned char *target, const unsigned char *source, size_t period,
                          size_t size)
{
    size_t done = -(uintptr_t)target % STREAM_LINE;
    if (done > size)
        done = size;
    memcpy(target, source, done);
    for (; size - done >= STREAM_LINE; done += STREAM_LINE)
        cpu_stream_line(target + done, source + (done & (period - 1)));
    memcpy(target + done, source + (done & (period - 1)), size - done);
    cpu_stream_finish();
}

static void stream_copy_piece(const struct transfer *copy, struct cursor cursor, size_t size)
{
    unsigned char *target = box_address(copy->target, cursor);
    const unsigned char *source = box_address(copy->source, cursor);
    if (target != source)
        stream(target, source, 0, size);
}

static void stream_fill_piece(const struct transfer *fill, struct cursor cursor, size_t size)
{
    stream(box_address(fill->target, cursor), fill->pattern, LARGEST_PATTERN, size);
}

/* Calls `move` for each row, or part of one, in the blocks from `first` up to `end`. */
static inline int move_blocks(const struct work *work, uint64_t first, uint64_t end,
                              piece_mover *move)
{
    const struct transfer *transfer = (const struct transfer *)work;
    struct extent extent = transfer->extent;
    size_t position = first * BLOCK_BYTES;
    size_t left = (end == work->count ? extent_bytes(extent) : end * BLOCK_BYTES) - position;
    for (struct cursor cursor = cursor_at(extent, position); left;
         cursor = next_row(extent, cursor)) {
        size_t size = extent.row_bytes - cursor.byte < left ? extent.row_bytes - cursor.byte : left;
        move(transfer, cursor, size);
        if (transfer->has_taints)
            taints_copy(transfer->target.owner, box_address(transfer->target, cursor),
                        transfer->source.owner,
                        transfer->source.owner ? box_address(transfer->source, cursor) : NULL,
                        size);
        left -= size;
    }
    return CL_SUCCESS;
}

#define DEFINE_RUN(name, move)                                                                     \
    static int name(RUN_PARAMETERS)                                                                \
    {                                                                                              \
        return move_blocks(work, first, end, move);                                                \
    }
DEFINE_RUN(run_copy, copy_piece)
DEFINE_RUN(run_set, set_piece)
DEFINE_RUN(run_fill, fill_piece)
DEFINE_RUN(run_stream_copy, stream_copy_piece)
DEFINE_RUN(run_stream_fill, stream_fill_piece)

/* What is larger than the last cache would not stay in it, and reading each line before it is
 * overwritten would waste half of the memory's bandwidth. */
static bool is_worth_streaming(struct extent extent)
{
    return extent.row_bytes >= SHORTEST_STREAMED_ROW && extent_bytes(extent) >= SMALLEST_STREAM &&
           extent_bytes(extent) > machine_last_cache_bytes(topology_machine());
}

static void release_transfer(struct command *command)
{
    struct transfer *transfer = (struct transfer *)command;
    memory_release(transfer->target.owner);
    memory_release(transfer->source.owner);
    binary_release(transfer->binary);
}

/* Makes one long row of rows, and then of slices, that follow each other in both boxes. */
static struct extent join_rows(struct extent extent, struct box first, struct box second)
{
    if (first.row_pitch == extent.row_bytes && second.row_pitch == extent.row_bytes)
        extent = (struct extent){extent.row_bytes * extent.rows, 1, extent.slices};
    if (extent.rows == 1 && first.slice_pitch == extent.row_bytes &&
        second.slice_pitch == extent.row_bytes)
        extent = linear_extent(extent.row_bytes * extent.slices);
    return extent;
}

static void hold_box(struct transfer *transfer, struct box box)
{
    if (box.owner)
        object_retain(box.owner);
    /* A box lies within one allocation, so its first byte stands for it. */
    if (box.start && (!box.owner || box.owner->flags & CL_MEM_USE_HOST_PTR))
        transfer->spans[transfer->command.span_count++] =
            (struct span){(uintptr_t)box.start, (uintptr_t)box.start + 1};
}

static struct transfer *transfer_create(cl_command_type type, struct box target, struct box source,
                                        struct extent extent, size_t pattern_bytes)
{
    struct transfer *transfer =
        command_create(sizeof *transfer + pattern_bytes, type, release_transfer);
    if (!transfer)
        return NULL;
    size_t bytes = extent_bytes(extent);
    transfer->command.work = (struct work){
        .count = (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES,
        .nanoseconds = bytes / BYTES_PER_NANOSECOND + extent.rows * extent.slices * ROW_NANOSECONDS,
        .is_predictable = true,
    };
    transfer->extent = extent;
    transfer->binary = NULL;
    transfer->target = target;
    transfer->source = source;
    transfer->has_taints = target.owner && memory_whole(target.owner)->taints;
    transfer->command.spans = transfer->spans;
    hold_box(transfer, target);
    hold_box(transfer, source);
    return transfer;
}

struct command *copy_command_create(cl_command_type type, struct box target, struct box source,
                                    struct extent extent)
{
    struct transfer *copy =
        transfer_create(type, target, source, join_rows(extent, target, source), 0);
    if (!copy)
        return NULL;
    copy->command.work.run = is_worth_streaming(copy->extent) ? run_stream_copy : run_copy;
    return &copy->command;
}

void copy_hold_binary(struct command *copy, struct binary *binary)
{
    binary_retain(((struct transfer *)copy)->binary = binary);
}

struct command *fill_command_create(cl_command_type type, struct box target, struct extent extent,
                                    const void *pattern, size_t pattern_size)
{
    struct transfer *fill = transfer_create(type, target, (struct box){0},
                                            join_rows(extent, target, target), PATTERN_BYTES);
    if (!fill)
        return NULL;
    memcpy(fill->pattern, pattern, pattern_size);
    for (size_t size = pattern_size; size < PATTERN_BYTES; size *= 2)
        memcpy(fill->pattern + size, fill->pattern, size);
    bool is_one_byte = memcmp(fill->pattern, fill->pattern + 1, LARGEST_PATTERN - 1) == 0;
    if (is_worth_streaming(fill->extent))
        fill->command.work.run = run_stream_fill;
    else
        fill->command.work.run = is_one_byte ? run_set : run_fill;
    return &fill->command;
}

/* The copy uses the threads only while they are idle: a kernel may keep them for long, or wait for
 * the caller. */
static bool copy_among_threads(struct box target, struct box source, struct extent extent)
{
    cl_context context = target.owner->context;
    if (extent_bytes(extent) < SMALLEST_SHARED_COPY ||
        !context_has_device(context, device_root(0)) || !queues_are_idle())
        return false;
    cl_command_queue queue = queue_create(context, device_root(0), 0);
    if (!queue)
        return false;
    struct command *copy = copy_command_create(CL_COMMAND_WRITE_BUFFER, target, source, extent);
    bool is_done =
        copy && queue_submit(queue, copy, true, (struct wait_list){0}, NULL) == CL_SUCCESS;
    queue_release(queue);
    return is_done;
}

void box_initialize(struct box target, struct box source, struct extent extent)
{
    cl_mem owner = target.owner;
    page_span_place(storage_movable(&owner->storage, owner->data, owner->size),
                    &owner->context->memory->heap.threads);
    if (copy_among_threads(target, source, extent))
        return;
    for (struct cursor cursor = {0}; cursor.slice < extent.slices;
         cursor = next_row(extent, cursor))
        memcpy(box_address(target, cursor), box_address(source, cursor), extent.row_bytes);
}
