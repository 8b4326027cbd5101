/* Queries about kernels, their work-groups and sub-groups. None needs machine code. */
#include "driver/program/kernel.h"
#include "icd/error.h"
#include "icd/info.h"

cl_int clGetKernelInfo(cl_kernel kernel, INFO_PARAMETERS)
{
    TRY(check_kernel(kernel));
    cl_program program = kernel->program;
    struct info info = INFO_FOR(program->context);
    QUERY_TEXT(CL_KERNEL_FUNCTION_NAME, kernel->function->name);
    QUERY(CL_KERNEL_NUM_ARGS, cl_uint, kernel->function->parameter_count);
    QUERY(CL_KERNEL_REFERENCE_COUNT, cl_uint, object_references(kernel));
    QUERY(CL_KERNEL_CONTEXT, cl_context, program->context);
    QUERY(CL_KERNEL_PROGRAM, cl_program, program);
    /* The specification gives attributes only to kernels from source. */
    QUERY_TEXT(CL_KERNEL_ATTRIBUTES,
               program->origin == PROGRAM_FROM_SOURCE || program->origin == PROGRAM_FROM_LINK
                   ? kernel->function->attributes
                   : "");
    return info_unknown(info);
}

/* A NULL device stands for the program's only one. */
static cl_int find_function(cl_kernel kernel, cl_device_id device, const struct function **function)
{
    TRY(check_kernel(kernel));
    cl_program program = kernel->program;
    REQUIRE(device || program->device_count == 1, program->context, CL_INVALID_DEVICE,
            "device is NULL, but the kernel has %u devices", program->device_count);
    if (device)
        TRY(check_handle(program->context, device, OBJECT_DEVICE, CL_INVALID_DEVICE));
    *function = device ? kernel_function_for(kernel, device) : kernel->function;
    REQUIRE(*function, program->context, CL_INVALID_DEVICE, "the kernel was not built for device");
    return CL_SUCCESS;
}

static size_t largest_group(const struct function *function)
{
    const size_t *required = function->required_size;
    size_t items = required[0] * required[1] * required[2];
    return items && items < function->most_group_items ? items : function->most_group_items;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, INFO_PARAMETERS)
{
    static const size_t any_range[3] = {INT32_MAX, INT32_MAX, 1};
    const struct function *function = NULL;
    TRY(find_function(kernel, device, &function));
    struct info info = INFO_FOR(kernel->program->context);
    if (name == CL_KERNEL_GLOBAL_WORK_SIZE) {
        REQUIRE(kernel->program->origin == PROGRAM_BUILT_IN, info.context, CL_INVALID_VALUE,
                "CL_KERNEL_GLOBAL_WORK_SIZE is only for built-in kernels");
        return INFO_ARRAY(info, any_range, 3);
    }
    QUERY(CL_KERNEL_WORK_GROUP_SIZE, size_t, largest_group(function));
    QUERY_ARRAY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, function->required_size, 3);
    QUERY(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong, kernel_local_bytes(kernel, function));
    QUERY(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t, function_sub_group_size(function));
    QUERY(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong, function->private_bytes);
    QUERY(CL_KERNEL_SPILL_MEM_SIZE_INTEL, cl_ulong, 0);
    return info_unknown(info);
}

static bool is_local_size(size_t bytes)
{
    return bytes == sizeof(size_t) || bytes == 2 * sizeof(size_t) || bytes == 3 * sizeof(size_t);
}

static size_t sub_group_count(const struct function *function, size_t items)
{
    size_t size = function_sub_group_size(function);
    return items / size + (items % size != 0);
}

static cl_int range_info(struct info info, const struct function *function, size_t input_size,
                         const size_t *local_size)
{
    REQUIRE(local_size && is_local_size(input_size), info.context, CL_INVALID_VALUE,
            "input_value must be a local size of 1 to 3 dimensions, but has %zu bytes",
            local_size ? input_size : 0);
    size_t items = 1;
    for (size_t i = 0; i < input_size / sizeof *local_size; i++)
        if (__builtin_mul_overflow(items, local_size[i], &items))
            items = SIZE_MAX;
    size_t size = function_sub_group_size(function);
    QUERY(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, size_t, sub_group_count(function, items));
    return INFO_VALUE(info, size_t, items < size ? items : size);
}

/* The answer has as many dimensions as there is room for, and is all 0 if no size will do. */
static cl_int local_size_info(struct info info, const struct function *function, size_t input_size,
                              const size_t *count)
{
    REQUIRE(count && input_size == sizeof *count, info.context, CL_INVALID_VALUE,
            "input_value must be one size_t, but has %zu bytes", count ? input_size : 0);
    REQUIRE(!info.value || is_local_size(info.capacity), info.context, CL_INVALID_VALUE,
            "param_value_size %zu is not that of 1 to 3 dimensions", info.capacity);
    size_t dimensions = is_local_size(info.capacity) ? info.capacity / sizeof(size_t) : 3;
    const size_t *required = function->required_size;
    size_t most = sub_group_count(function, largest_group(function));
    size_t answer[3] = {0};
    if (!required[0] && *count >= 1 && *count <= most) {
        answer[0] =
            *count == most ? largest_group(function) : *count * function_sub_group_size(function);
        answer[1] = answer[2] = 1;
    }
    bool fits = (dimensions > 1 || required[1] == 1) && (dimensions > 2 || required[2] == 1);
    return INFO_ARRAY(info, required[0] && *count == most && fits ? required : answer, dimensions);
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_size, const void *input, size_t size, void *value,
                               size_t *size_result)
{
    const struct function *function = NULL;
    TRY(find_function(kernel, device, &function));
    struct info info = INFO_FOR(kernel->program->context);
    QUERY_WITH(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
               range_info(info, function, input_size, input));
    QUERY_WITH(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
               range_info(info, function, input_size, input));
    QUERY_WITH(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT,
               local_size_info(info, function, input_size, input));
    QUERY(CL_KERNEL_MAX_NUM_SUB_GROUPS, size_t, sub_group_count(function, largest_group(function)));
    QUERY(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, size_t, 0);
    QUERY(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, size_t, function->required_sub_group_size);
    return info_unknown(info);
}
