/* Prefetches for later work-items. A load outside any loop sweeps through its buffer as tile
 * follows tile. The CPU's own prefetchers lose track of many such streams, and of the scattered
 * order in which a tile takes the fields of wide records. */
#include "kernels/compiler/backend/analysis/accesses.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/prepare/passes.h"

#include <stdlib.h>

enum {
    BYTES_AHEAD = 4096,
    NEAR_BYTES = 512, /* loads this close together make one stream */
    MANY_STREAMS = 4,
    MOST_STREAMS = 32,
};

struct stream {
    LLVMValueRef first; /* load */
    struct place place;
    int64_t stride, bytes; /* the latter are those that a work-item reads */
};

static struct stream *stream_of(const struct shapes *shapes, struct list *streams,
                                LLVMValueRef load)
{
    struct kernel *kernel = shapes->kernel;
    struct place place = place_of(kernel, load);
    FOR_EACH(struct stream *, stream, *streams)
        if (places_are_related(place, stream->place) &&
            llabs(place.constant - stream->place.constant) < NEAR_BYTES)
            return stream;
    struct stream *stream = ARENA_NEW(&kernel->arena, struct stream, 1);
    *stream = (struct stream){load, place, shape_of(shapes, ir_address(load)).stride, 0};
    list_append(&kernel->arena, streams, stream);
    return stream;
}

static bool is_global_load(LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && ir_is_plain_access(instruction) &&
           ir_space(ir_address(instruction)) == SPACE_GLOBAL;
}

static bool needs_help(const struct kernel *kernel, const struct stream *stream, unsigned count)
{
    bool is_wide =
        stream->stride > MOST_FIELDS * (int64_t)ir_bytes(&kernel->ir, LLVMTypeOf(stream->first));
    /* Every line is fetched, so most must be read. */
    bool is_dense = stream->stride <= 2 * CACHE_LINE_BYTES || 2 * stream->bytes >= stream->stride;
    return is_dense && count <= MOST_STREAMS &&
           (is_wide || (count >= MANY_STREAMS && kernel_has_flag(kernel, WEFT_VARIANT_STREAMING)));
}

bool prefetch_streams(struct kernel *kernel, const struct flow *flow)
{
    /* Later regions may be rounds of a loop. */
    if (((const struct region *)kernel->plan.regions.items[0])->source != flow)
        return false;
    struct ir *ir = &kernel->ir;
    const struct shapes *shapes = NULL;
    struct list streams = {0};
    FOR_OWN_INSTRUCTIONS(load, flow->top) {
        if (!is_global_load(load))
            continue;
        shapes = shapes ? shapes : shapes_of_sample_tile(kernel, flow, 0);
        struct shape shape = shape_of(shapes, ir_address(load));
        if (!shape.is_varying && shape.stride > 0 && shape.stride <= MOST_STREAM_STRIDE)
            stream_of(shapes, &streams, load)->bytes += (int64_t)ir_bytes(ir, LLVMTypeOf(load));
    }
    bool changed = false;
    FOR_EACH(const struct stream *, stream, streams) {
        if (!needs_help(kernel, stream, streams.count))
            continue;
        ir_before(ir, stream->first);
        LLVMValueRef ahead = ir_offset_constant(ir, ir_address(stream->first), BYTES_AHEAD);
        ir_mark(ir, ir_prefetch(ir, ahead, 2), STREAM_METADATA);
        changed = true;
    }
    return changed;
}
