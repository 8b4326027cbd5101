/* Entry points that read, write, copy, fill and map buffers. */
#include "icd/command_buffer.h"
#include "icd/error.h"
#include "icd/memory.h"
#include "icd/transfer.h"

/* A box as the *Rect calls describe it. A pitch of 0 means tightly packed. */
struct rectangle {
    const size_t *origin;
    size_t row_pitch, slice_pitch;
};

static cl_int check_region(cl_context context, const size_t *region, struct extent *extent)
{
    REQUIRE(region, context, CL_INVALID_VALUE, "region is NULL");
    REQUIRE(region[0] && region[1] && region[2], context, CL_INVALID_VALUE,
            "region %zu x %zu x %zu is empty", region[0], region[1], region[2]);
    *extent = (struct extent){region[0], region[1], region[2]};
    return CL_SUCCESS;
}

/* The offset of a byte in a box, or SIZE_MAX if that overflows. */
static size_t offset_in(const struct box *box, size_t byte, size_t row, size_t slice)
{
    size_t rows, slices, offset;
    bool overflows = __builtin_mul_overflow(row, box->row_pitch, &rows) ||
                     __builtin_mul_overflow(slice, box->slice_pitch, &slices) ||
                     __builtin_add_overflow(rows, slices, &offset) ||
                     __builtin_add_overflow(offset, byte, &offset);
    return overflows ? SIZE_MAX : offset;
}

/* Narrows `box`, which comes in as the start of `size` bytes, to the rectangle. */
static cl_int locate_rectangle(cl_context context, struct rectangle rectangle, struct extent extent,
                               size_t size, struct box *box)
{
    const size_t *origin = rectangle.origin;
    REQUIRE(origin, context, CL_INVALID_VALUE, "an origin is NULL");
    box->row_pitch = rectangle.row_pitch ? rectangle.row_pitch : extent.row_bytes;
    REQUIRE(box->row_pitch >= extent.row_bytes, context, CL_INVALID_VALUE,
            "row pitch %zu is less than the region's width %zu", box->row_pitch, extent.row_bytes);
    size_t slice_bytes = offset_in(box, 0, extent.rows, 0);
    box->slice_pitch = rectangle.slice_pitch ? rectangle.slice_pitch : slice_bytes;
    REQUIRE(box->slice_pitch >= slice_bytes && box->slice_pitch % box->row_pitch == 0, context,
            CL_INVALID_VALUE,
            "slice pitch %zu is not a multiple of row pitch %zu that holds %zu rows",
            box->slice_pitch, box->row_pitch, extent.rows);
    size_t offset = offset_in(box, origin[0], origin[1], origin[2]);
    size_t length = offset_in(box, extent.row_bytes, extent.rows - 1, extent.slices - 1);
    REQUIRE(offset <= size && length <= size - offset, context, CL_INVALID_VALUE,
            "region %zu x %zu x %zu at (%zu, %zu, %zu) reaches past %zu bytes", extent.row_bytes,
            extent.rows, extent.slices, origin[0], origin[1], origin[2], size);
    box->start += offset;
    return CL_SUCCESS;
}

static cl_int locate_in_buffer(cl_command_queue queue, cl_mem buffer, struct rectangle rectangle,
                               struct extent extent, struct box *box)
{
    TRY(check_operand(queue, buffer, BUFFER_OPERAND));
    *box = buffer_box(buffer, 0);
    return locate_rectangle(queue->context, rectangle, extent, buffer->size, box);
}

static cl_int exchange_range(cl_command_queue queue, cl_command_type type, cl_mem buffer,
                             cl_bool blocking, size_t offset, size_t size, const void *pointer,
                             ORDER_PARAMETERS)
{
    TRY(check_queue(queue));
    TRY(check_buffer_range(queue, buffer, offset, size));
    return enqueue_exchange(queue, type, buffer_box(buffer, offset), host_box(pointer),
                            linear_extent(size), blocking, ORDER);
}

DEFINE_EXCHANGES(Buffer, BUFFER, exchange_range, cl_mem, cl_bool, size_t, size_t)

static cl_int exchange_rectangle(cl_command_queue queue, cl_command_type type, cl_mem buffer,
                                 cl_bool blocking, const size_t *buffer_origin,
                                 const size_t *host_origin, const size_t *region,
                                 size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                 size_t host_row_pitch, size_t host_slice_pitch,
                                 const void *pointer, ORDER_PARAMETERS)
{
    struct rectangle in_buffer = {buffer_origin, buffer_row_pitch, buffer_slice_pitch};
    struct rectangle in_host = {host_origin, host_row_pitch, host_slice_pitch};
    struct extent extent;
    struct box device, host = host_box(pointer);
    TRY(check_queue(queue));
    TRY(check_region(queue->context, region, &extent));
    TRY(locate_in_buffer(queue, buffer, in_buffer, extent, &device));
    REQUIRE(pointer, queue->context, CL_INVALID_VALUE, "ptr is NULL");
    TRY(locate_rectangle(queue->context, in_host, extent, PTRDIFF_MAX, &host));
    return enqueue_exchange(queue, type, device, host, extent, blocking, ORDER);
}

DEFINE_EXCHANGES(BufferRect, BUFFER_RECT, exchange_rectangle, cl_mem, cl_bool, SIZES, SIZES, SIZES,
                 size_t, size_t, size_t, size_t)

static cl_int build_range_copy(BUILDER_PARAMETERS, cl_mem source, cl_mem target,
                               size_t source_offset, size_t target_offset, size_t size)
{
    TRY(check_buffer_range(queue, source, source_offset, size));
    TRY(check_buffer_range(queue, target, target_offset, size));
    return build_copy(queue, command, type, buffer_box(target, target_offset),
                      buffer_box(source, source_offset), linear_extent(size));
}

DEFINE_TWINS(CopyBuffer, CL_COMMAND_COPY_BUFFER, build_range_copy, cl_mem, cl_mem, size_t, size_t,
             size_t)

static cl_int build_rectangle_copy(BUILDER_PARAMETERS, cl_mem source, cl_mem target,
                                   const size_t *source_origin, const size_t *target_origin,
                                   const size_t *region, size_t source_row_pitch,
                                   size_t source_slice_pitch, size_t target_row_pitch,
                                   size_t target_slice_pitch)
{
    struct rectangle in_source = {source_origin, source_row_pitch, source_slice_pitch};
    struct rectangle in_target = {target_origin, target_row_pitch, target_slice_pitch};
    struct extent extent;
    struct box from, to;
    TRY(check_region(queue->context, region, &extent));
    TRY(locate_in_buffer(queue, source, in_source, extent, &from));
    TRY(locate_in_buffer(queue, target, in_target, extent, &to));
    REQUIRE(source != target || from.row_pitch == to.row_pitch ||
                from.slice_pitch == to.slice_pitch,
            queue->context, CL_INVALID_VALUE,
            "a copy within one buffer has two row pitches and two slice pitches");
    return build_copy(queue, command, type, to, from, extent);
}

DEFINE_TWINS(CopyBufferRect, CL_COMMAND_COPY_BUFFER_RECT, build_rectangle_copy, cl_mem, cl_mem,
             SIZES, SIZES, SIZES, size_t, size_t, size_t, size_t)

static cl_int build_buffer_fill(BUILDER_PARAMETERS, cl_mem buffer, const void *pattern,
                                size_t pattern_size, size_t offset, size_t size)
{
    TRY(check_buffer_range(queue, buffer, offset, size));
    TRY(check_pattern(queue->context, pattern, pattern_size, offset, size));
    *command = fill_command_create(type, buffer_box(buffer, offset), linear_extent(size), pattern,
                                   pattern_size);
    return CL_SUCCESS;
}

DEFINE_TWINS(FillBuffer, CL_COMMAND_FILL_BUFFER, build_buffer_fill, cl_mem, const void *, size_t,
             size_t, size_t)

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, ORDER_PARAMETERS,
                         cl_int *error)
{
    TRY_CREATE(check_queue(queue));
    TRY_CREATE(check_buffer_range(queue, buffer, offset, size));
    REQUIRE_CREATE(size, queue->context, CL_INVALID_VALUE, "size is 0");
    return enqueue_map(queue, buffer, buffer->data + offset, size, blocking, flags, ORDER, error);
}
