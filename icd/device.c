/* clGetDeviceInfo. Each group of queries hands the names that it does not know to the next. */

#include "icd/device.h"
#include "base/cpu.h"
#include "base/digest.h"
#include "driver/memory/budget.h"
#include "driver/object/limits.h"
#include "icd/error.h"
#include "icd/platform.h"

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

static cl_int driver_info(struct info info)
{
    static const cl_uchar no_luid[CL_LUID_SIZE_KHR];
    QUERY(CL_DEVICE_PLATFORM, cl_platform_id, &weft_platform);
    QUERY_TEXT(CL_DEVICE_PROFILE, "FULL_PROFILE");
    QUERY_TEXT(CL_DEVICE_VERSION, OPENCL_VERSION_TEXT);
    QUERY(CL_DEVICE_NUMERIC_VERSION, cl_version, OPENCL_VERSION);
    QUERY_TEXT(CL_DRIVER_VERSION, WEFT_VERSION);
    QUERY_WITH(CL_DRIVER_UUID_KHR, uuid_info(info, "Weft " WEFT_VERSION, 0));
    QUERY_WITH(CL_DEVICE_LUID_KHR, INFO_LIST(info, no_luid));
    /* Khronos has certified no version. */
    QUERY_TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00");
    QUERY_WITH(CL_DEVICE_EXTENSIONS, extension_names_info(info));
    QUERY_WITH(CL_DEVICE_EXTENSIONS_WITH_VERSION, extensions_info(info));
    return device_constant_info(info);
}

cl_int clGetDeviceInfo(cl_device_id device, INFO_PARAMETERS)
{
    TRY(check_device(device));
    struct info info = INFO_FOR(NULL);
    QUERY_TEXT(CL_DEVICE_NAME, device_hardware().name);
    QUERY_WITH(CL_DEVICE_UUID_KHR, uuid_info(info, device_hardware().name, device->root_number));
    QUERY_TEXT(CL_DEVICE_VENDOR, device_hardware().vendor);
    QUERY(CL_DEVICE_VENDOR_ID, cl_uint, vendor_id(device_hardware().vendor));
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, device_compute_units(device));
    QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, device_hardware().megahertz);
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, budget_device_bytes());
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, budget_largest_object());
    QUERY(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, device_hardware().cache_bytes);
    QUERY(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, device_hardware().cache_line_bytes);
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, cl_uint, cpu_vector_bytes(true));
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, cl_uint, cpu_vector_bytes(true) / sizeof(cl_short));
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, cl_uint, cpu_vector_bytes(true) / sizeof(cl_int));
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, cl_uint, cpu_vector_bytes(true) / sizeof(cl_long));
    /* A half is computed in float. */
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, cl_uint, cpu_vector_bytes(false) / sizeof(float));
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint, cpu_vector_bytes(false) / sizeof(float));
    QUERY(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, cl_uint, cpu_vector_bytes(false) / sizeof(double));
    QUERY(CL_DEVICE_PARENT_DEVICE, cl_device_id, device->parent);
    QUERY(CL_DEVICE_REFERENCE_COUNT, cl_uint, object_references(device));
    if (name >= CL_DEVICE_PARTITION_MAX_SUB_DEVICES && name <= CL_DEVICE_PARTITION_TYPE)
        return partition_info(device, info);

    const size_t items = settings()->most_group_items, item_sizes[] = {items, items, items};
    QUERY(CL_DEVICE_TYPE, cl_device_type, settings()->device_types);
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, items);
    QUERY_WITH(CL_DEVICE_MAX_WORK_ITEM_SIZES, INFO_LIST(info, item_sizes));
    QUERY(CL_DEVICE_MAX_NUM_SUB_GROUPS, cl_uint, (items - 1) / SMALLEST_SUB_GROUP + 1);
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, settings()->local_bytes);
    return driver_info(info);
}
