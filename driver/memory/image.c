/* Makes images, and finds their pixels. */
#include "driver/memory/image.h"

size_t image_layout_bytes(const struct image_layout *layout)
{
    return layout->slice_pitch * layout->size[layout->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
}

static struct weft_image describe_to_kernels(const struct image_layout *layout, unsigned char *data)
{
    struct weft_image image = {
        .row_pitch = layout->row_pitch,
        .slice_pitch = layout->slice_pitch,
        .width = (int)layout->size[0],
        .height = (int)image_slice_rows(layout->type, layout->size),
        .depth = 1,
        .layers = 1,
        .format = WEFT_IMAGE_FORMAT(layout->format.image_channel_order,
                                    layout->format.image_channel_data_type),
    };
    image.data = data;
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
    image->image = describe_to_kernels(&layout, image->data);
    return image;
}

void image_size(cl_mem image, size_t size[3])
{
    bool is_row_of_layers = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    size[0] = (size_t)image->image.width;
    size[1] = (size_t)(is_row_of_layers ? image->image.layers : image->image.height);
    size[2] = is_row_of_layers ? 1 : (size_t)image->image.depth * (size_t)image->image.layers;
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
