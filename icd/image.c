/* Entry points that make images and answer questions about them. */
#include "driver/memory/image.h"

#include "driver/commands/transfer.h"
#include "driver/memory/budget.h"
#include "driver/memory/image_format.h"
#include "driver/object/limits.h"
#include "icd/error.h"
#include "icd/info.h"
#include "icd/memory.h"
#include "icd/properties.h"

static bool is_image_type(cl_mem_object_type type)
{
    return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static cl_int read_format(cl_context context, const cl_image_format *format,
                          struct image_layout *layout)
{
    REQUIRE(format, context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL");
    REQUIRE(image_format_is_defined(*format), context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "channel order 0x%X with type 0x%X is no image format", format->image_channel_order,
            format->image_channel_data_type);
    layout->format = *format;
    layout->pixel_size = image_format_pixel_size(*format, layout->type);
    REQUIRE(layout->pixel_size, context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
            "channel order 0x%X with type 0x%X is not supported for this type of image",
            format->image_channel_order, format->image_channel_data_type);
    return CL_SUCCESS;
}

static cl_int read_size(cl_context context, const cl_image_desc *description, size_t size[3])
{
    struct coordinate {
        const char *name;
        size_t size, limit;
    };
    cl_mem_object_type type = description->image_type;
    size_t side = type == CL_MEM_OBJECT_IMAGE3D ? LIMIT_IMAGE_3D : LIMIT_IMAGE_2D;
    struct coordinate coordinates[3] = {
        {"width", description->image_width,
         type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? LIMIT_IMAGE_BUFFER : side}};
    size_t count = 1;
    if (type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
        type == CL_MEM_OBJECT_IMAGE3D)
        coordinates[count++] = (struct coordinate){"height", description->image_height, side};
    if (type == CL_MEM_OBJECT_IMAGE3D)
        coordinates[count++] = (struct coordinate){"depth", description->image_depth, side};
    else if (image_type_has_slices(type))
        coordinates[count++] =
            (struct coordinate){"array_size", description->image_array_size, LIMIT_IMAGE_LAYERS};
    size[1] = size[2] = 1;
    for (size_t i = 0; i < count; i++) {
        size[i] = coordinates[i].size;
        REQUIRE(size[i] && size[i] <= coordinates[i].limit, context, CL_INVALID_IMAGE_SIZE,
                "image_%s %zu is not from 1 to %zu", coordinates[i].name, size[i],
                coordinates[i].limit);
    }
    return CL_SUCCESS;
}

static cl_int read_pitches(cl_context context, const cl_image_desc *description, bool has_pixels,
                           struct image_layout *layout)
{
    /* With the limits on sizes, no product of a pitch up to this overflows. */
    const size_t largest_pitch = (size_t)1 << 47;
    size_t row = description->image_row_pitch;
    size_t slice = image_type_has_slices(layout->type) ? description->image_slice_pitch : 0;
    REQUIRE(has_pixels || (!row && !slice), context, CL_INVALID_IMAGE_DESCRIPTOR,
            "pitches %zu and %zu are given without host_ptr", row, slice);
    size_t row_bytes = layout->size[0] * layout->pixel_size;
    layout->row_pitch = row = row ? row : row_bytes;
    REQUIRE(row >= row_bytes && row % layout->pixel_size == 0 && row <= largest_pitch, context,
            CL_INVALID_IMAGE_DESCRIPTOR,
            "image_row_pitch %zu is not a multiple of the pixel's %zu bytes that holds %zu pixels",
            row, layout->pixel_size, layout->size[0]);
    size_t rows = image_slice_rows(layout->type, layout->size);
    layout->slice_pitch = slice = slice ? slice : row * rows;
    REQUIRE(slice >= row * rows && slice % row == 0 && slice <= largest_pitch, context,
            CL_INVALID_IMAGE_DESCRIPTOR,
            "image_slice_pitch %zu is not a multiple of row pitch %zu that holds %zu rows", slice,
            row, rows);
    return CL_SUCCESS;
}

static cl_int check_parent_image(cl_mem parent, struct image_layout *layout)
{
    REQUIRE(layout->type == CL_MEM_OBJECT_IMAGE2D && parent->type == layout->type &&
                parent->pixels[0] == layout->size[0] && parent->pixels[1] == layout->size[1],
            parent->context, CL_INVALID_IMAGE_DESCRIPTOR,
            "only a 2D image of the same size can be made from an image");
    REQUIRE(parent->format.image_channel_data_type == layout->format.image_channel_data_type &&
                image_orders_are_compatible(parent->format.image_channel_order,
                                            layout->format.image_channel_order),
            parent->context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the format is not compatible with that of mem_object");
    layout->row_pitch = parent->image.row_pitch;
    layout->slice_pitch = parent->image.slice_pitch;
    return CL_SUCCESS;
}

static cl_int check_parent(cl_context context, cl_mem parent, struct image_layout *layout)
{
    TRY(check_handle(context, parent, OBJECT_MEMORY, CL_INVALID_IMAGE_DESCRIPTOR));
    REQUIRE(parent->context == context, context, CL_INVALID_IMAGE_DESCRIPTOR,
            "mem_object belongs to another context");
    REQUIRE(parent->type != CL_MEM_OBJECT_PIPE, context, CL_INVALID_IMAGE_DESCRIPTOR,
            "mem_object is a pipe");
    if (memory_is_image(parent))
        return check_parent_image(parent, layout);
    REQUIRE(layout->type == CL_MEM_OBJECT_IMAGE1D_BUFFER || layout->type == CL_MEM_OBJECT_IMAGE2D,
            context, CL_INVALID_IMAGE_DESCRIPTOR,
            "only a 1D buffer image or a 2D image can be made from a buffer");
    REQUIRE(image_layout_bytes(layout) <= parent->size, context, CL_INVALID_IMAGE_DESCRIPTOR,
            "the image's %zu bytes do not fit in the buffer's %zu", image_layout_bytes(layout),
            parent->size);
    REQUIRE((uintptr_t)parent->data % layout->pixel_size == 0, context,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
            "the buffer's host_ptr is not aligned to the pixel's %zu bytes", layout->pixel_size);
    return CL_SUCCESS;
}

static cl_int read_layout(cl_context context, const cl_image_format *format,
                          const cl_image_desc *description, const void *host_pointer,
                          struct image_layout *layout)
{
    REQUIRE(description, context, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL");
    layout->type = description->image_type;
    REQUIRE(is_image_type(layout->type), context, CL_INVALID_IMAGE_DESCRIPTOR,
            "image_type 0x%X is no type of image", layout->type);
    REQUIRE(!description->num_mip_levels && !description->num_samples, context,
            CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels and num_samples must be 0");
    TRY(read_format(context, format, layout));
    TRY(read_size(context, description, layout->size));
    TRY(read_pitches(context, description, host_pointer || description->buffer, layout));
    if (description->buffer || layout->type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return check_parent(context, description->buffer, layout);
    REQUIRE(image_layout_bytes(layout) <= budget_largest_object(), context,
            CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "the image's %zu bytes are above CL_DEVICE_MAX_MEM_ALLOC_SIZE, %zu",
            image_layout_bytes(layout), budget_largest_object());
    return CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *description, void *host_pointer,
                                   cl_int *error)
{
    struct image_layout layout;
    struct property_list given;
    TRY_CREATE(check_context(context));
    TRY_CREATE(read_properties(context, properties, NULL, 0, CL_INVALID_PROPERTY, &given));
    TRY_CREATE(check_memory_flags(context, flags));
    TRY_CREATE(check_host_pointer(context, flags, host_pointer));
    TRY_CREATE(read_layout(context, format, description, host_pointer, &layout));
    if (description->buffer)
        TRY_CREATE(inherit_memory_flags(description->buffer, &flags));
    cl_mem image = image_create(context, flags, layout, description->buffer, host_pointer);
    if (image)
        image->properties = given;
    if (image && !image->parent && flags & CL_MEM_COPY_HOST_PTR)
        box_initialize(
            image_box(image, (size_t[3]){0}),
            image_pitched_box(layout.type, host_pointer, layout.row_pitch, layout.slice_pitch),
            image_extent(image, layout.size));
    return memory_created(context, image, image_layout_bytes(&layout), error);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *description, void *host_pointer, cl_int *error)
{
    return clCreateImageWithProperties(context, NULL, flags, format, description, host_pointer,
                                       error);
}

/* OpenCL 1.1 has no descriptor to blame, and calls a bad pitch a bad size. */
static cl_mem create_legacy_image(cl_context context, cl_mem_flags flags,
                                  const cl_image_format *format, cl_mem_object_type type,
                                  size_t width, size_t height, size_t depth, size_t row_pitch,
                                  size_t slice_pitch, void *host_pointer, cl_int *error)
{
    cl_image_desc description = {
        type, width, height, depth, .image_row_pitch = row_pitch, .image_slice_pitch = slice_pitch};
    cl_mem image = clCreateImage(context, flags, format, &description, host_pointer, error);
    if (error && *error == CL_INVALID_IMAGE_DESCRIPTOR)
        *error = CL_INVALID_IMAGE_SIZE;
    return image;
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t row_pitch, void *host_pointer,
                       cl_int *error)
{
    return create_legacy_image(context, flags, format, CL_MEM_OBJECT_IMAGE2D, width, height, 0,
                               row_pitch, 0, host_pointer, error);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void *host_pointer, cl_int *error)
{
    return create_legacy_image(context, flags, format, CL_MEM_OBJECT_IMAGE3D, width, height, depth,
                               row_pitch, slice_pitch, host_pointer, error);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint capacity, cl_image_format *formats, cl_uint *count)
{
    TRY(check_context(context));
    TRY(check_memory_flags(context, flags));
    REQUIRE(is_image_type(type), context, CL_INVALID_VALUE, "image_type 0x%X is no type of image",
            type);
    REQUIRE(!formats || capacity, context, CL_INVALID_VALUE,
            "num_entries is 0, but a list is given");
    cl_uint total =
        image_formats_list(type, !(flags & CL_MEM_READ_ONLY), formats, formats ? capacity : 0);
    if (count)
        *count = total;
    return CL_SUCCESS;
}

/* A size that the image's type does not have is reported as 0. */
cl_int clGetImageInfo(cl_mem image, INFO_PARAMETERS)
{
    TRY(check_memory(image));
    REQUIRE(memory_is_image(image), image->context, CL_INVALID_MEM_OBJECT,
            "the object is no image");
    struct info info = INFO_FOR(image->context);
    bool has_slices = image_type_has_slices(image->type),
         has_depth = image->type == CL_MEM_OBJECT_IMAGE3D;
    bool has_height = has_depth || image->type == CL_MEM_OBJECT_IMAGE2D ||
                      image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    QUERY_WITH(CL_IMAGE_FORMAT, info_bytes(info, &image->format, sizeof image->format));
    QUERY(CL_IMAGE_ELEMENT_SIZE, size_t, image->pixel_size);
    QUERY(CL_IMAGE_ROW_PITCH, size_t, image->image.row_pitch);
    QUERY(CL_IMAGE_SLICE_PITCH, size_t, has_slices ? image->image.slice_pitch : 0);
    QUERY(CL_IMAGE_WIDTH, size_t, image->image.width);
    QUERY(CL_IMAGE_HEIGHT, size_t, has_height ? image->image.height : 0);
    QUERY(CL_IMAGE_DEPTH, size_t, has_depth ? image->image.depth : 0);
    QUERY(CL_IMAGE_ARRAY_SIZE, size_t, has_slices && !has_depth ? image->image.layers : 0);
    QUERY(CL_IMAGE_BUFFER, cl_mem, image->parent);
    QUERY(CL_IMAGE_NUM_MIP_LEVELS, cl_uint, 0);
    QUERY(CL_IMAGE_NUM_SAMPLES, cl_uint, 0);
    return info_unknown(info);
}
