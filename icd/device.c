/* clGetDeviceInfo. Each group of queries hands the names that it does not know to the next. */
#include "icd/device.h"

#include "base/cpu.h"
#include "base/digest.h"
#include "driver/memory/budget.h"
#include "driver/object/limits.h"
#include "icd/command_buffer.h"
#include "icd/error.h"
#include "icd/platform.h"
#include "weft/abi.h"

#include <string.h>

/* The capabilities and limits that are the same on every machine. */
enum {
    IEEE_FLOAT = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO |
                 CL_FP_ROUND_TO_INF | CL_FP_FMA,
    ATOMICS = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
              CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
              CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    FLOAT_ATOMICS = CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT |
                    CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT,
    HALF_ATOMICS = FLOAT_ATOMICS | CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT |
                   CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT,
    SHARED_VIRTUAL_MEMORY = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                            CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS,
    UNIFIED_MEMORY = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                     CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL |
                     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                     CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL,
    KERNEL_CLOCKS = CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR |
                    CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR |
                    CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR,
    DOT_PRODUCTS = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                   CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR,
};

/* Enumerations and cl_bool have the size of cl_uint; bit fields and size_t that of cl_ulong. */
#define UINT(name, value) {CL_DEVICE_##name, sizeof(cl_uint), value}
#define ULONG(name, value) {CL_DEVICE_##name, sizeof(cl_ulong), value}
_Static_assert(sizeof(size_t) == sizeof(cl_ulong), "pointers have 64 bits");

static const struct {
    cl_device_info name;
    unsigned size;
    cl_ulong value; /* little-endian, so a cl_uint is its start */
} constants[] = {
    UINT(AVAILABLE, CL_TRUE),
    UINT(COMPILER_AVAILABLE, CL_TRUE),
    UINT(LINKER_AVAILABLE, CL_TRUE),
    UINT(ADDRESS_BITS, 64),
    UINT(ENDIAN_LITTLE, CL_TRUE),
    UINT(ERROR_CORRECTION_SUPPORT, CL_FALSE),
    UINT(PREFERRED_INTEROP_USER_SYNC, CL_TRUE),
    UINT(LUID_VALID_KHR, CL_FALSE),
    UINT(NODE_MASK_KHR, 0),

    /* Execution */
    ULONG(EXECUTION_CAPABILITIES, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    ULONG(QUEUE_ON_HOST_PROPERTIES,
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    ULONG(PROFILING_TIMER_RESOLUTION, 1),
    UINT(MAX_WORK_ITEM_DIMENSIONS, 3),
    ULONG(PREFERRED_WORK_GROUP_SIZE_MULTIPLE, PREFERRED_GROUP_MULTIPLE),
    UINT(NON_UNIFORM_WORK_GROUP_SUPPORT, CL_TRUE),
    UINT(SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_TRUE),
    ULONG(MAX_PARAMETER_SIZE, LIMIT_ARGUMENT_BYTES),
    ULONG(PRINTF_BUFFER_SIZE, LIMIT_PRINTF_BYTES),

    /* Command buffers */
    ULONG(COMMAND_BUFFER_CAPABILITIES_KHR, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                               CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR),
    ULONG(COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR,
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    ULONG(COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, 0),
    ULONG(MUTABLE_DISPATCH_CAPABILITIES_KHR, MUTABLE_FIELDS),

    /* The language. The compiler fills registers across work-items, so it prefers scalar code. */
    UINT(PREFERRED_VECTOR_WIDTH_CHAR, 1),
    UINT(PREFERRED_VECTOR_WIDTH_SHORT, 1),
    UINT(PREFERRED_VECTOR_WIDTH_INT, 1),
    UINT(PREFERRED_VECTOR_WIDTH_LONG, 1),
    UINT(PREFERRED_VECTOR_WIDTH_HALF, 1),
    UINT(PREFERRED_VECTOR_WIDTH_FLOAT, 1),
    UINT(PREFERRED_VECTOR_WIDTH_DOUBLE, 1),
    ULONG(HALF_FP_CONFIG, IEEE_FLOAT),
    ULONG(SINGLE_FP_CONFIG, IEEE_FLOAT | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    ULONG(DOUBLE_FP_CONFIG, IEEE_FLOAT),
    ULONG(ATOMIC_MEMORY_CAPABILITIES, ATOMICS),
    ULONG(ATOMIC_FENCE_CAPABILITIES, ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    ULONG(HALF_FP_ATOMIC_CAPABILITIES_EXT, HALF_ATOMICS),
    ULONG(SINGLE_FP_ATOMIC_CAPABILITIES_EXT, FLOAT_ATOMICS),
    ULONG(DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, FLOAT_ATOMICS),
    ULONG(KERNEL_CLOCK_CAPABILITIES_KHR, KERNEL_CLOCKS),
    ULONG(INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, DOT_PRODUCTS),
    UINT(WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE),
    UINT(GENERIC_ADDRESS_SPACE_SUPPORT, CL_TRUE),

    /* Memory. An atomic's preferred alignment of 0 is that of its type. */
    UINT(HOST_UNIFIED_MEMORY, CL_TRUE),
    UINT(MEM_BASE_ADDR_ALIGN, WEFT_ALIGNMENT * 8),
    UINT(MIN_DATA_TYPE_ALIGN_SIZE, WEFT_ALIGNMENT),
    UINT(GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE),
    UINT(LOCAL_MEM_TYPE, CL_GLOBAL),
    ULONG(MAX_CONSTANT_BUFFER_SIZE, LIMIT_CONSTANT_BYTES),
    UINT(MAX_CONSTANT_ARGS, 128),
    ULONG(MAX_GLOBAL_VARIABLE_SIZE, LIMIT_VARIABLE_BYTES),
    ULONG(GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, LIMIT_VARIABLE_BYTES),
    UINT(PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0),
    UINT(PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),
    ULONG(SVM_CAPABILITIES, SHARED_VIRTUAL_MEMORY),
    ULONG(HOST_MEM_CAPABILITIES_INTEL, UNIFIED_MEMORY),
    ULONG(DEVICE_MEM_CAPABILITIES_INTEL, UNIFIED_MEMORY),
    ULONG(SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, UNIFIED_MEMORY),
    ULONG(CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, UNIFIED_MEMORY),
    ULONG(SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, UNIFIED_MEMORY),

    /* Images */
    UINT(IMAGE_SUPPORT, CL_TRUE),
    UINT(MAX_READ_IMAGE_ARGS, 128),
    UINT(MAX_WRITE_IMAGE_ARGS, 128),
    UINT(MAX_READ_WRITE_IMAGE_ARGS, 128),
    UINT(MAX_SAMPLERS, 128),
    ULONG(IMAGE2D_MAX_WIDTH, LIMIT_IMAGE_2D),
    ULONG(IMAGE2D_MAX_HEIGHT, LIMIT_IMAGE_2D),
    ULONG(IMAGE3D_MAX_WIDTH, LIMIT_IMAGE_3D),
    ULONG(IMAGE3D_MAX_HEIGHT, LIMIT_IMAGE_3D),
    ULONG(IMAGE3D_MAX_DEPTH, LIMIT_IMAGE_3D),
    ULONG(IMAGE_MAX_ARRAY_SIZE, LIMIT_IMAGE_LAYERS),
    ULONG(IMAGE_MAX_BUFFER_SIZE, LIMIT_IMAGE_BUFFER),
    UINT(IMAGE_PITCH_ALIGNMENT, 1),
    UINT(IMAGE_BASE_ADDRESS_ALIGNMENT, 1),

    /* Pipes and device-side enqueue. The counts of arguments, reservations and queues are not
     * enforced. */
    UINT(PIPE_SUPPORT, CL_TRUE),
    UINT(MAX_PIPE_ARGS, 64),
    UINT(PIPE_MAX_ACTIVE_RESERVATIONS, 1024),
    UINT(PIPE_MAX_PACKET_SIZE, LIMIT_PACKET_BYTES),
    ULONG(DEVICE_ENQUEUE_CAPABILITIES,
          CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT),
    ULONG(QUEUE_ON_DEVICE_PROPERTIES,
          CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    UINT(QUEUE_ON_DEVICE_PREFERRED_SIZE, PREFERRED_DEVICE_QUEUE_BYTES),
    UINT(QUEUE_ON_DEVICE_MAX_SIZE, LIMIT_DEVICE_QUEUE_BYTES),
    UINT(MAX_ON_DEVICE_QUEUES, 64),
    UINT(MAX_ON_DEVICE_EVENTS, LIMIT_DEVICE_EVENTS),
};

static cl_int constant_info(struct info info)
{
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        QUERY_WITH(constants[i].name, info_bytes(info, &constants[i].value, constants[i].size));
    return device_program_info(info);
}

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
    return constant_info(info);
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
