/* Entry points of samplers. */
#include "driver/object/sampler.h"

#include "icd/error.h"
#include "icd/info.h"
#include "icd/properties.h"

enum { NORMALIZED, ADDRESSING, FILTER, PROPERTY_COUNT };

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *properties, cl_int *error)
{
    TRY_CREATE(check_context(context));
    struct property known[] = {
        [NORMALIZED] = {CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, CL_TRUE, CL_TRUE},
        [ADDRESSING] = {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE, CL_ADDRESS_MIRRORED_REPEAT,
                        CL_ADDRESS_CLAMP},
        [FILTER] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST, CL_FILTER_LINEAR, CL_FILTER_NEAREST},
    };
    struct property_list given;
    TRY_CREATE(
        read_properties(context, properties, known, PROPERTY_COUNT, CL_INVALID_VALUE, &given));
    cl_sampler sampler = sampler_create(context, known[NORMALIZED].value, known[ADDRESSING].value,
                                        known[FILTER].value);
    if (sampler)
        sampler->properties = given;
    return created(context, sampler, error);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                           cl_filter_mode filter, cl_int *error)
{
    const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                                normalized != CL_FALSE,
                                                CL_SAMPLER_ADDRESSING_MODE,
                                                addressing,
                                                CL_SAMPLER_FILTER_MODE,
                                                filter,
                                                0};
    cl_sampler sampler = clCreateSamplerWithProperties(context, properties, error);
    if (sampler)
        sampler->properties.length = 0;
    return sampler;
}

cl_int clGetSamplerInfo(cl_sampler sampler, INFO_PARAMETERS)
{
    TRY(check_sampler(sampler));
    struct info info = INFO_FOR(sampler->context);
    QUERY(CL_SAMPLER_REFERENCE_COUNT, cl_uint, object_references(sampler));
    QUERY(CL_SAMPLER_CONTEXT, cl_context, sampler->context);
    QUERY(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, sampler->normalized);
    QUERY(CL_SAMPLER_ADDRESSING_MODE, cl_addressing_mode, sampler->addressing);
    QUERY(CL_SAMPLER_FILTER_MODE, cl_filter_mode, sampler->filter);
    QUERY_WITH(CL_SAMPLER_PROPERTIES, INFO_PROPERTIES(info, sampler->properties));
    return info_unknown(info);
}
