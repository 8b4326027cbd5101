/* Makes images, and finds their pixels. */
#include "driver/memory/image.h"

#include <string.h>

size_t image_layout_bytes(const struct image_layout *layout)
{
    return layout->slice_pitch * layout->size[layout->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
}

static struct weft_image describe_to_kernels(const struct image_layout *layout, void *data)
{
    struct weft_image image = {
        .data = data,
        .row_pitch = layout->row_pitch,
        .slice_pitch = layout->slice_pitch,
        .width = (int)layout->size[0],
        .height = (int)image_slice_rows(layout->type, layout->size),
        .depth = 1,
        .layers = 1,
        .format = WEFT_IMAGE_FORMAT(layout->format.image_channel_order,
                                    layout->format.image_channel_data_type),
    };
    if (layout->type == CL_MEM_OBJECT_IMAGE3D)
        image.depth = (int)layout->size[2];
    else
        image.layers = (int)layout->size[layout->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
    return image;
}

cl_mem image_create(cl_context context, cl_mem_flags flags, struct image_layout layout,
                    cl_mem parent, void *host_pointer)
{
    if (!parent && flags & CL_MEM_COPY_HOST_PTR) {
        layout.row_pitch = layout.size[0] * layout.pixel_size;
        layout.slice_pitch = layout.row_pitch * image_slice_rows(layout.type, layout.size);
    }
    size_t bytes = image_layout_bytes(&layout);
    cl_mem image = parent ? memory_create_view(parent, layout.type, flags, 0, bytes)
                          : memory_create(context, layout.type, flags, bytes, host_pointer);
    if (!image)
        return NULL;
    image->format = layout.format;
    image->pixel_size = layout.pixel_size;
    memcpy(image->pixels, layout.size, sizeof image->pixels);
    image->image = describe_to_kernels(&layout, image->data);
    return image;
}

struct box image_box(cl_mem image, const size_t origin[3])
{
    struct box box = image_pitched_box(image->type, image->data, image->image.row_pitch,
                                       image->image.slice_pitch);
    box.owner = image;
    box.start +=
        origin[0] * image->pixel_size + origin[1] * box.row_pitch + origin[2] * box.slice_pitch;
    return box;
}
