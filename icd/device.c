/* clGetDeviceInfo. Each group of queries hands the names that it does not know to the next. */

#include "icd/device.h"
#include "base/cpu.h"
#include "base/digest.h"
#include "driver/memory/budget.h"
#include "driver/object/limits.h"
#include "icd/error.h"
#include "icd/platform.h"
#include "weft/language.h"

#include <string.h>

static cl_uint vendor_id(const char *vendor)
{
    static const struct {
        const char *word;
        cl_uint pci_id;
    } vendors[] = {{"Intel", 0x8086}, {"AMD", 0x1022}, {"Hygon", 0x1D94}, {"ARM", 0x13B5}};
    for (size_t i = 0; i < sizeof vendors / sizeof *vendors; i++)
        if (strstr(vendor, vendors[i].word))
            return vendors[i].pci_id;
    return 0;
}

/* A UUID of version 8 (RFC 9562), made from a hash of `text` and a number. */
static cl_int uuid_info(struct info info, const char *text, unsigned number)
{
    struct digest digest = digest_of((struct bytes){text, strlen(text)});
    digest.low += number;
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    for (int i = 0; i < CL_UUID_SIZE_KHR; i++)
        uuid[i] = (cl_uchar)((i < 8 ? digest.high : digest.low) >> (56 - i % 8 * 8));
    uuid[6] = (uuid[6] & 0x0F) | 0x80;
    uuid[8] = (uuid[8] & 0x3F) | 0x80;
    return INFO_LIST(info, uuid);
}

static cl_int hardware_info(cl_device_id device, cl_device_info name, struct info info)
{
    const struct hardware hardware = device_hardware();
    switch (name) {
    case CL_DEVICE_NAME:
        return info_string(info, hardware.name);
    case CL_DEVICE_UUID_KHR:
        return uuid_info(info, hardware.name, device->root_number);
    case CL_DEVICE_VENDOR:
        return info_string(info, hardware.vendor);
    case CL_DEVICE_VENDOR_ID:
        return INFO_VALUE(info, cl_uint, vendor_id(hardware.vendor));
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return INFO_VALUE(info, cl_uint, device_compute_units(device));
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return INFO_VALUE(info, cl_uint, hardware.megahertz);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return INFO_VALUE(info, cl_ulong, budget_device_bytes());
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return INFO_VALUE(info, cl_ulong, budget_largest_object());
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return INFO_VALUE(info, cl_ulong, hardware.cache_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return INFO_VALUE(info, cl_uint, hardware.cache_line_bytes);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
        return INFO_VALUE(info, cl_uint, cpu_vector_bytes(true));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
        return INFO_VALUE(info, cl_uint, cpu_vector_bytes(true) / sizeof(cl_short));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
        return INFO_VALUE(info, cl_uint, cpu_vector_bytes(true) / sizeof(cl_int));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
        return INFO_VALUE(info, cl_uint, cpu_vector_bytes(true) / sizeof(cl_long));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: /* it is computed in float */
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return INFO_VALUE(info, cl_uint, cpu_vector_bytes(false) / sizeof(cl_float));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return INFO_VALUE(info, cl_uint, cpu_vector_bytes(false) / sizeof(cl_double));
    case CL_DEVICE_PARENT_DEVICE:
        return INFO_VALUE(info, cl_device_id, device->parent);
    case CL_DEVICE_REFERENCE_COUNT:
        return INFO_VALUE(info, cl_uint, object_references(&device->object));
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES ... CL_DEVICE_PARTITION_TYPE:
        return partition_info(device, name, info);
    default:
        return device_program_info(name, info);
    }
}

static cl_int setting_info(cl_device_id device, cl_device_info name, struct info info)
{
    const size_t items = settings()->most_group_items, item_sizes[] = {items, items, items};
    switch (name) {
    case CL_DEVICE_TYPE:
        return INFO_VALUE(info, cl_device_type, settings()->device_types);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return INFO_VALUE(info, size_t, items);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return INFO_LIST(info, item_sizes);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return INFO_VALUE(info, cl_uint, (items + SMALLEST_SUB_GROUP - 1) / SMALLEST_SUB_GROUP);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return INFO_VALUE(info, cl_ulong, settings()->local_bytes);
    default:
        return hardware_info(device, name, info);
    }
}

static cl_int language_info(cl_device_id device, cl_device_info name, struct info info)
{
    static const cl_name_version versions[] = {
        {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
        {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"}, {CL_MAKE_VERSION(2, 0, 0), "OpenCL C"},
        {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"},
    };
    static const cl_name_version features[] = {WEFT_LANGUAGE_FEATURES(NAME_VERSION)};
    static const size_t sub_group_sizes[] = {SMALLEST_SUB_GROUP, 8, 16, 32, LARGEST_SUB_GROUP};
    static const cl_device_integer_dot_product_acceleration_properties_khr no_acceleration;
    switch (name) {
    case CL_DEVICE_OPENCL_C_VERSION:
        return info_string(info, has_opencl_3_1() ? "OpenCL C 3.1 Weft" : "OpenCL C 3.0 Weft");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return INFO_ARRAY(info, versions, sizeof versions / sizeof *versions - !has_opencl_3_1());
    case CL_DEVICE_OPENCL_C_FEATURES:
        return INFO_LIST(info, features);
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL:
        return INFO_LIST(info, sub_group_sizes);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
        return info_bytes(info, &no_acceleration, sizeof no_acceleration);
    default:
        return setting_info(device, name, info);
    }
}

static cl_int driver_info(cl_device_id device, cl_device_info name, struct info info)
{
    static const cl_uchar no_luid[CL_LUID_SIZE_KHR];
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return INFO_VALUE(info, cl_platform_id, &weft_platform);
    case CL_DEVICE_PROFILE:
        return info_string(info, "FULL_PROFILE");
    case CL_DEVICE_VERSION:
        return info_string(info, OPENCL_VERSION_TEXT);
    case CL_DEVICE_NUMERIC_VERSION:
    case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
        return INFO_VALUE(info, cl_version, OPENCL_VERSION);
    case CL_DRIVER_VERSION:
        return info_string(info, WEFT_VERSION);
    case CL_DRIVER_UUID_KHR:
        return uuid_info(info, "Weft " WEFT_VERSION, 0);
    case CL_DEVICE_LUID_KHR:
        return INFO_LIST(info, no_luid);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: /* Khronos has certified no version */
        return info_string(info, "v0000-01-01-00");
    case CL_DEVICE_EXTENSIONS:
        return extension_names_info(info);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return extensions_info(info);
    default:
        return language_info(device, name, info);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, INFO_PARAMETERS)
{
    TRY(check_device(device));
    struct info info = INFO_FOR(NULL);
    cl_int status;
    if (device_constant_info(name, info, &status))
        return status;
    return driver_info(device, name, info);
}
