/* The geometry of images. The API gives every type three coordinates: the layer of an array is
 * the one after its last dimension, so a 1D array's layers are the rows of its boxes. */
#pragma once

#include "driver/memory/box.h"
#include "driver/memory/memory.h"

struct image_layout {
    cl_mem_object_type type;
    cl_image_format format;
    size_t pixel_size;
    size_t size[3]; /* in pixels; 1 where there is no such coordinate */
    size_t row_pitch, slice_pitch;
};

/* Whether the type has layers or planes, and so a slice pitch. */
static inline bool image_type_has_slices(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
}

/* The rows in one slice of a region. */
static inline size_t image_slice_rows(cl_mem_object_type type, const size_t region[3])
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : region[1];
}

/* The box of pixels at `start` that have these pitches. */
static inline struct box image_pitched_box(cl_mem_object_type type, const void *start,
                                           size_t row_pitch, size_t slice_pitch)
{
    return (struct box){NULL, (unsigned char *)start,
                        type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? slice_pitch : row_pitch, slice_pitch};
}

/* The image views `parent` if there is one, or else lies at `host_pointer` if `flags` say so. One
 * that is to get a copy of the host's pixels has no padding. Returns NULL when out of memory. */
cl_mem image_create(cl_context context, cl_mem_flags flags, struct image_layout layout,
                    cl_mem parent, void *host_pointer);

size_t image_layout_bytes(const struct image_layout *layout);
struct box image_box(cl_mem image, const size_t origin[3]);

static inline struct extent image_extent(cl_mem image, const size_t region[3])
{
    return (struct extent){region[0] * image->pixel_size, region[1], region[2]};
}
