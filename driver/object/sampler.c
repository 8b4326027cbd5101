/* The life of a sampler. */
#include "driver/object/sampler.h"

#include "driver/object/context.h"

#include <stdlib.h>

/* OpenCL C numbers the modes in the API's order: bit 0 is CLK_NORMALIZED_COORDS_TRUE, bits 1 to 3
 * hold the addressing mode, and bits 4 and 5 are CLK_FILTER_NEAREST and CLK_FILTER_LINEAR. */
cl_sampler sampler_create(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                          cl_filter_mode filter)
{
    cl_sampler sampler = malloc(sizeof *sampler);
    if (!sampler)
        return NULL;
    uint32_t bits =
        normalized | (addressing - CL_ADDRESS_NONE) << 1 | 0x10U << (filter - CL_FILTER_NEAREST);
    *sampler =
        (struct _cl_sampler){.context = context, normalized, addressing, filter, .bits = bits};
    object_init(sampler, OBJECT_SAMPLER);
    object_retain(context);
    return sampler;
}

void sampler_release(cl_sampler sampler)
{
    if (!object_release(sampler))
        return;
    context_release(sampler->context);
    free(sampler);
}
