/* Entry points of contexts. */
#include "driver/memory/allocation.h"
#include "driver/object/device.h"
#include "icd/error.h"
#include "icd/info.h"
#include "icd/platform.h"
#include "icd/properties.h"

_Static_assert(sizeof(cl_context_properties) == sizeof(cl_properties), "pointers have 64 bits");

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices, context_callback *callback, void *user_data,
                           cl_int *error)
{
    struct property_list given;
    struct property known[] = {
        {CL_CONTEXT_PLATFORM, 0, UINT64_MAX, (uintptr_t)&weft_platform},
        {CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE, CL_TRUE, CL_FALSE},
    };
    TRY_CREATE(read_properties(NULL, (const cl_properties *)properties, known, 2,
                               CL_INVALID_PROPERTY, &given));
    REQUIRE_CREATE(known[0].value == (uintptr_t)&weft_platform, NULL, CL_INVALID_PLATFORM,
                   "CL_CONTEXT_PLATFORM is not Weft's platform");
    REQUIRE_CREATE(count && devices, NULL, CL_INVALID_VALUE, "a context needs at least one device");
    for (cl_uint i = 0; i < count; i++)
        TRY_CREATE(check_device(devices[i]));
    REQUIRE_CREATE(callback || !user_data, NULL, CL_INVALID_VALUE,
                   "user_data is given without pfn_notify");
    cl_context context = context_create(devices, count);
    if (context && !context_memory_attach(context)) {
        context_release(context);
        context = NULL;
    }
    if (context) {
        context->callback = callback;
        context->user_data = user_data;
        context->properties = given;
        note_audience(context);
    }
    return created(NULL, context, error);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                                   context_callback *callback, void *user_data, cl_int *error)
{
    cl_device_id devices[MOST_DEVICES];
    cl_uint count = 0;
    cl_int status = clGetDeviceIDs(&weft_platform, type, MOST_DEVICES, devices, &count);
    if (status == CL_DEVICE_NOT_FOUND)
        report_failure(NULL, status, "device_type 0x%llX has none of WEFT_DEVICE_TYPE's types",
                       (unsigned long long)type);
    TRY_CREATE(status);
    return clCreateContext(properties, count, devices, callback, user_data, error);
}

cl_int clSetContextDestructorCallback(cl_context context, void (*callback)(cl_context, void *),
                                      void *user_data)
{
    TRY(check_context(context));
    REQUIRE(callback, context, CL_INVALID_VALUE, "pfn_notify is NULL");
    struct destructor_call call = {.context = callback, .user_data = user_data};
    return CHECK_ALLOCATED(context, destructor_push(&context->destructors, call));
}

cl_int clGetContextInfo(cl_context context, INFO_PARAMETERS)
{
    TRY(check_context(context));
    struct info info = INFO_FOR(context);
    QUERY(CL_CONTEXT_REFERENCE_COUNT, cl_uint, object_references(context));
    QUERY(CL_CONTEXT_NUM_DEVICES, cl_uint, context->device_count);
    QUERY_ARRAY(CL_CONTEXT_DEVICES, context->devices, context->device_count);
    QUERY_WITH(CL_CONTEXT_PROPERTIES, INFO_PROPERTIES(info, context->properties));
    return info_unknown(info);
}
