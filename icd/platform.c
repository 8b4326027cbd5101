/* The platform and its list of devices. The loader calls these while it starts, so they look at
 * nothing of the machine. */
#include "icd/platform.h"

#include "icd/device.h"
#include "icd/error.h"

struct _cl_platform_id weft_platform = {{.kind = OBJECT_PLATFORM}};

/* NULL stands for this platform. */
static cl_int check_platform(cl_platform_id platform)
{
    REQUIRE(!platform || platform == &weft_platform, NULL, CL_INVALID_PLATFORM,
            "handle %p is not Weft's platform", (void *)platform);
    return CL_SUCCESS;
}

_Static_assert(DEVICE_CPU == CL_DEVICE_TYPE_CPU && DEVICE_GPU == CL_DEVICE_TYPE_GPU &&
                   DEVICE_ACCELERATOR == CL_DEVICE_TYPE_ACCELERATOR,
               "the setting holds OpenCL's bits");

static cl_int check_list(cl_uint capacity, const void *list, const cl_uint *count)
{
    REQUIRE(list || count, NULL, CL_INVALID_VALUE, "the list and its count are both NULL");
    REQUIRE(!list || capacity, NULL, CL_INVALID_VALUE, "num_entries is 0, but a list is given");
    return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    TRY(check_list(capacity, platforms, count));
    if (platforms)
        platforms[0] = &weft_platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                      cl_device_id *devices, cl_uint *count)
{
    TRY(check_platform(platform));
    TRY(check_list(capacity, devices, count));
    if (count)
        *count = 0;
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    REQUIRE(type == CL_DEVICE_TYPE_ALL || (type && !(type & ~known)), NULL, CL_INVALID_DEVICE_TYPE,
            "device_type 0x%llX is no set of device types", (unsigned long long)type);
    cl_uint found = type & settings()->device_types ? settings()->devices
                                                    : (type & CL_DEVICE_TYPE_DEFAULT) != 0;
    for (cl_uint i = 0; devices && i < found && i < capacity; i++)
        devices[i] = device_root(i);
    if (count)
        *count = found;
    return found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetPlatformInfo(cl_platform_id platform, INFO_PARAMETERS)
{
    TRY(check_platform(platform));
    struct info info = INFO_FOR(NULL);
    QUERY_TEXT(CL_PLATFORM_NAME, "Weft");
    QUERY_TEXT(CL_PLATFORM_VENDOR, "Weft");
    QUERY_TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "WEFT");
    QUERY_TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE");
    QUERY_TEXT(CL_PLATFORM_VERSION, OPENCL_VERSION_TEXT);
    QUERY(CL_PLATFORM_NUMERIC_VERSION, cl_version, OPENCL_VERSION);
    QUERY_WITH(CL_PLATFORM_EXTENSIONS, extension_names_info(info));
    QUERY_WITH(CL_PLATFORM_EXTENSIONS_WITH_VERSION, extensions_info(info));
    QUERY(CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 1);
    return info_unknown(info);
}
