/* Entry points that read, write, copy, fill and map images. */
#include "driver/memory/image.h"
#include "driver/memory/image_format.h"
#include "driver/object/limits.h"
#include "icd/command_buffer.h"
#include "icd/error.h"
#include "icd/memory.h"
#include "icd/transfer.h"

#include <string.h>

static cl_int check_image_region(cl_command_queue queue, cl_mem image, const size_t *origin,
                                 const size_t *region)
{
    TRY(check_queue(queue));
    TRY(check_operand(queue, image, IMAGE_OPERAND));
    REQUIRE(origin && region, queue->context, CL_INVALID_VALUE, "origin or region is NULL");
    const size_t *size = image->pixels;
    for (int i = 0; i < 3; i++)
        REQUIRE(region[i] && region[i] <= size[i] && origin[i] <= size[i] - region[i],
                queue->context, CL_INVALID_VALUE,
                "origin %zu and region %zu are empty or reach past the image's size %zu in "
                "dimension %d",
                origin[i], region[i], size[i], i);
    return CL_SUCCESS;
}

/* The pitches are those of the host's side, where 0 means tightly packed. */
static cl_int exchange_pixels(cl_command_queue queue, cl_command_type type, cl_mem image,
                              cl_bool blocking, const size_t *origin, const size_t *region,
                              size_t row_pitch, size_t slice_pitch, const void *pointer,
                              ORDER_PARAMETERS)
{
    TRY(check_image_region(queue, image, origin, region));
    struct extent extent = image_extent(image, region);
    size_t rows = image_slice_rows(image->type, region), slice_bytes;
    row_pitch = row_pitch ? row_pitch : extent.row_bytes;
    REQUIRE(row_pitch >= extent.row_bytes && !__builtin_mul_overflow(row_pitch, rows, &slice_bytes),
            queue->context, CL_INVALID_VALUE, "row_pitch %zu does not suit %zu rows of %zu bytes",
            row_pitch, rows, extent.row_bytes);
    REQUIRE(!slice_pitch || image_type_has_slices(image->type), queue->context, CL_INVALID_VALUE,
            "slice_pitch is %zu, but must be 0 for a 1D or 2D image", slice_pitch);
    slice_pitch = slice_pitch ? slice_pitch : slice_bytes;
    REQUIRE(slice_pitch >= slice_bytes && slice_pitch <= PTRDIFF_MAX / LIMIT_IMAGE_LAYERS,
            queue->context, CL_INVALID_VALUE, "slice_pitch %zu does not suit slices of %zu bytes",
            slice_pitch, slice_bytes);
    return enqueue_exchange(queue, type, image_box(image, origin),
                            image_pitched_box(image->type, pointer, row_pitch, slice_pitch), extent,
                            blocking, ORDER);
}

DEFINE_EXCHANGES(Image, IMAGE, exchange_pixels, cl_mem, cl_bool, SIZES, SIZES, size_t, size_t)

static cl_int build_image_copy(BUILDER_PARAMETERS, cl_mem source, cl_mem target,
                               const size_t *source_origin, const size_t *target_origin,
                               const size_t *region)
{
    TRY(check_image_region(queue, source, source_origin, region));
    TRY(check_image_region(queue, target, target_origin, region));
    REQUIRE(memcmp(&source->format, &target->format, sizeof source->format) == 0, queue->context,
            CL_IMAGE_FORMAT_MISMATCH, "the two images differ in format");
    return build_copy(queue, command, type, image_box(target, target_origin),
                      image_box(source, source_origin), image_extent(source, region));
}

DEFINE_TWINS(CopyImage, CL_COMMAND_COPY_IMAGE, build_image_copy, cl_mem, cl_mem, SIZES, SIZES,
             SIZES)

static cl_int build_mixed_copy(BUILDER_PARAMETERS, cl_mem image, cl_mem buffer,
                               const size_t *origin, const size_t *region, size_t offset)
{
    TRY(check_image_region(queue, image, origin, region));
    struct extent extent = image_extent(image, region);
    TRY(check_buffer_range(queue, buffer, offset, extent.row_bytes * extent.rows * extent.slices));
    REQUIRE(image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER || image->parent != buffer, queue->context,
            CL_INVALID_MEM_OBJECT, "the image was made from this very buffer");
    struct box pixels = image_box(image, origin);
    struct box bytes = {buffer, buffer->data + offset, extent.row_bytes,
                        extent.row_bytes * extent.rows};
    bool is_to_image = type == CL_COMMAND_COPY_BUFFER_TO_IMAGE;
    return build_copy(queue, command, type, is_to_image ? pixels : bytes,
                      is_to_image ? bytes : pixels, extent);
}

DEFINE_TWINS(CopyImageToBuffer, CL_COMMAND_COPY_IMAGE_TO_BUFFER, build_mixed_copy, cl_mem, cl_mem,
             SIZES, SIZES, size_t)

static cl_int build_copy_to_image(BUILDER_PARAMETERS, cl_mem buffer, cl_mem image, size_t offset,
                                  const size_t *origin, const size_t *region)
{
    return build_mixed_copy(queue, command, type, image, buffer, origin, region, offset);
}

DEFINE_TWINS(CopyBufferToImage, CL_COMMAND_COPY_BUFFER_TO_IMAGE, build_copy_to_image, cl_mem,
             cl_mem, size_t, SIZES, SIZES)

static cl_int build_image_fill(BUILDER_PARAMETERS, cl_mem image, const void *color,
                               const size_t *origin, const size_t *region)
{
    TRY(check_image_region(queue, image, origin, region));
    REQUIRE(color, queue->context, CL_INVALID_VALUE, "fill_color is NULL");
    unsigned char pixel[LARGEST_PIXEL];
    image_format_pack(image->format, color, pixel);
    *command = fill_command_create(type, image_box(image, origin), image_extent(image, region),
                                   pixel, image->pixel_size);
    return CL_SUCCESS;
}

DEFINE_TWINS(FillImage, CL_COMMAND_FILL_IMAGE, build_image_fill, cl_mem, const void *, SIZES, SIZES)

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch,
                        size_t *slice_pitch, ORDER_PARAMETERS, cl_int *error)
{
    TRY_CREATE(check_image_region(queue, image, origin, region));
    bool has_slices = image_type_has_slices(image->type);
    REQUIRE_CREATE(row_pitch, image->context, CL_INVALID_VALUE, "image_row_pitch is NULL");
    REQUIRE_CREATE(slice_pitch || !has_slices, image->context, CL_INVALID_VALUE,
                   "image_slice_pitch is NULL for an array or a 3D image");
    *row_pitch = image->image.row_pitch;
    if (slice_pitch)
        *slice_pitch = has_slices ? image->image.slice_pitch : 0;
    return enqueue_map(queue, image, image_box(image, origin).start, 0, blocking, flags, ORDER,
                       error);
}
