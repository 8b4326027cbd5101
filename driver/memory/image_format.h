/* The image formats that Weft supports, and what the host needs to know of their pixels. */
#pragma once

#include "weft/opencl.h"

#include <stdbool.h>

enum { LARGEST_PIXEL = 16 };

/* Whether OpenCL defines the format, supported or not. */
bool image_format_is_defined(cl_image_format format);

/* Returns 0 if images of that type cannot have the format. */
size_t image_format_pixel_size(cl_image_format format, cl_mem_object_type image_type);

/* Writes up to `capacity` of the formats for images of that type, and returns how many there are.
 */
cl_uint image_formats_list(cl_mem_object_type image_type, bool for_writing,
                           cl_image_format *formats, cl_uint capacity);

/* Whether an image of one order can be viewed as the other: with or without sRGB, depth as red. */
bool image_orders_are_compatible(cl_channel_order first, cl_channel_order second);

/* Converts clEnqueueFillImage's color to a pixel of a supported format. */
void image_format_pack(cl_image_format format, const void *color,
                       unsigned char pixel[LARGEST_PIXEL]);
