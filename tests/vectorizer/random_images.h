/* The image and sampler arguments of a random kernel, which random/images.cl declares. */
#pragma once

#include "weft/opencl.h"

enum { RANDOM_IMAGE_COUNT = 7 };

struct random_images {
    struct random_image {
        cl_mem memory;
        unsigned char *bytes; /* its pixels, which end at an inaccessible page */
        size_t size;
    } each[RANDOM_IMAGE_COUNT];
    cl_sampler sampler;
};

/* Chooses formats, contents and a sampler, and sets the arguments from `first_argument` on. */
struct random_images random_images_create(cl_kernel kernel, cl_uint first_argument,
                                          const size_t global_size[3], uint64_t seed);
void random_images_destroy(struct random_images *images);
