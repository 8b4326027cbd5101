/* A sampler: how a kernel reads an image. */
#pragma once

#include "driver/object/object.h"

struct _cl_sampler {
    struct object object;
    cl_context context; /* retained */
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    uint32_t bits; /* the three above as OpenCL C's CLK_* bits: a kernel's sampler argument */
    struct property_list properties;
};

/* Returns NULL when out of memory. */
cl_sampler sampler_create(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                          cl_filter_mode filter);
void sampler_release(cl_sampler sampler);
