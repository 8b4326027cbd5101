/* An image as kernels see it. Both C and OpenCL C read this file. */
#pragma once

#include "weft/word.h"

#ifdef __OPENCL_C_VERSION__
#define WEFT_GLOBAL global
#else
#define WEFT_GLOBAL
#endif

/* A cl_channel_order and a cl_channel_type in one word, which a variant can hold constant. */
#define WEFT_IMAGE_FORMAT(order, type) ((order) << 16 | (type))

struct weft_image {
    WEFT_GLOBAL unsigned char *data;
    weft_word row_pitch;      /* bytes */
    weft_word slice_pitch;    /* bytes between a 3D image's planes or an array's layers */
    int width, height, depth; /* 1 where the image has no such dimension */
    int layers;               /* 1 unless it is an array */
    unsigned int format;
};
