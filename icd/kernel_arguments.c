/* Describes and sets the arguments of kernels. */
#include "driver/compiler/spirv_tools.h"
#include "driver/memory/memory.h"
#include "driver/object/sampler.h"
#include "driver/program/kernel.h"
#include "driver/queue/queue.h"
#include "icd/error.h"
#include "icd/info.h"

#include <string.h>

/* REQUIRE, with a message that starts by naming argument `index` of `kernel`. */
#define REQUIRE_OF_ARGUMENT(condition, code, format, ...)                                          \
    REQUIRE(condition, kernel->program->context, code, "argument %u (%s) of kernel '%s' " format,  \
            index, name_of(kernel, index), kernel->function->name, ##__VA_ARGS__)

static const char *name_of(cl_kernel kernel, cl_uint index)
{
    return message_text(kernel->function->parameters[index].description, WEFT_PARAMETER_NAME);
}

static cl_int check_index(cl_kernel kernel, cl_uint index)
{
    TRY(check_kernel(kernel));
    REQUIRE(index < kernel->function->parameter_count, kernel->program->context,
            CL_INVALID_ARG_INDEX, "arg_index is %u, but kernel '%s' has %u arguments", index,
            kernel->function->name, kernel->function->parameter_count);
    return CL_SUCCESS;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, INFO_PARAMETERS)
{
    TRY(check_index(kernel, index));
    const struct function *function = kernel->function;
    struct info info = INFO_FOR(kernel->program->context);
    struct bytes parameter = function->parameters[index].description;
    QUERY(CL_KERNEL_ARG_ADDRESS_QUALIFIER, cl_uint,
          (cl_uint)message_number(parameter, WEFT_PARAMETER_ADDRESS));
    QUERY(CL_KERNEL_ARG_ACCESS_QUALIFIER, cl_uint, function->parameters[index].access);
    QUERY_TEXT(CL_KERNEL_ARG_TYPE_NAME, message_text(parameter, WEFT_PARAMETER_TYPE_NAME));
    QUERY(CL_KERNEL_ARG_TYPE_QUALIFIER, cl_bitfield,
          message_number(parameter, WEFT_PARAMETER_QUALIFIERS));
    QUERY_TEXT(CL_KERNEL_ARG_NAME, message_text(parameter, WEFT_PARAMETER_NAME));
    return info_unknown(info);
}

/* The application's `value` need not be aligned. */
static void *handle_at(const void *value)
{
    void *handle = NULL;
    if (value)
        memcpy((void *)&handle, value, sizeof handle);
    return handle;
}

static cl_int check_memory_argument(cl_kernel kernel, cl_uint index, cl_mem memory,
                                    cl_mem_object_type type)
{
    REQUIRE_OF_ARGUMENT(object_is(memory, OBJECT_MEMORY), CL_INVALID_MEM_OBJECT,
                        "needs a memory object, and %p is none", (void *)memory);
    REQUIRE_OF_ARGUMENT(memory->context == kernel->program->context, CL_INVALID_CONTEXT,
                        "is given a memory object of another context");
    REQUIRE_OF_ARGUMENT(memory->type == type, CL_INVALID_MEM_OBJECT,
                        "needs a memory object of type 0x%X, not 0x%X", type, memory->type);
    return CL_SUCCESS;
}

static cl_int set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    if (buffer)
        TRY(check_memory_argument(kernel, index, buffer, CL_MEM_OBJECT_BUFFER));
    kernel_set_buffer(kernel, index, buffer);
    return CL_SUCCESS;
}

static cl_int set_image(cl_kernel kernel, cl_uint index, cl_mem image)
{
    const struct parameter *parameter = &kernel->function->parameters[index];
    TRY(check_memory_argument(kernel, index, image, parameter->image_type));
    REQUIRE_OF_ARGUMENT(parameter->access != CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                            !(image->flags & CL_MEM_WRITE_ONLY),
                        CL_INVALID_ARG_VALUE, "is read_only, but the image is CL_MEM_WRITE_ONLY");
    REQUIRE_OF_ARGUMENT(parameter->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY ||
                            !(image->flags & CL_MEM_READ_ONLY),
                        CL_INVALID_ARG_VALUE, "is write_only, but the image is CL_MEM_READ_ONLY");
    kernel_set_image(kernel, index, image);
    return CL_SUCCESS;
}

static cl_int set_sampler(cl_kernel kernel, cl_uint index, cl_sampler sampler)
{
    REQUIRE_OF_ARGUMENT(object_is(sampler, OBJECT_SAMPLER), CL_INVALID_SAMPLER,
                        "needs a sampler, and %p is none", (void *)sampler);
    REQUIRE_OF_ARGUMENT(sampler->context == kernel->program->context, CL_INVALID_CONTEXT,
                        "is given a sampler of another context");
    kernel_set_sampler(kernel, index, sampler);
    return CL_SUCCESS;
}

static cl_int set_pipe(cl_kernel kernel, cl_uint index, cl_mem pipe)
{
    TRY(check_memory_argument(kernel, index, pipe, CL_MEM_OBJECT_PIPE));
    kernel_set_pipe(kernel, index, pipe);
    return CL_SUCCESS;
}

static cl_int set_queue(cl_kernel kernel, cl_uint index, cl_command_queue queue)
{
    REQUIRE_OF_ARGUMENT(object_is(queue, OBJECT_DEVICE_QUEUE), CL_INVALID_DEVICE_QUEUE,
                        "needs a queue on the device, and %p is none", (void *)queue);
    REQUIRE_OF_ARGUMENT(queue->context == kernel->program->context, CL_INVALID_CONTEXT,
                        "is given a queue of another context");
    kernel_set_value(kernel, index, (const void *)&queue);
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    TRY(check_index(kernel, index));
    const struct parameter *parameter = &kernel->function->parameters[index];
    if (parameter->kind == WEFT_ARGUMENT_LOCAL) {
        REQUIRE_OF_ARGUMENT(!value, CL_INVALID_ARG_VALUE, "is local, so arg_value must be NULL");
        REQUIRE_OF_ARGUMENT(size || has_opencl_3_1(), CL_INVALID_ARG_SIZE,
                            "is local, so before OpenCL 3.1 arg_size must not be 0");
        kernel_set_local(kernel, index, size);
        return CL_SUCCESS;
    }
    bool is_value = parameter->kind == WEFT_ARGUMENT_VALUE;
    size_t expected = is_value ? parameter->size : sizeof(cl_mem);
    REQUIRE_OF_ARGUMENT(value || !is_value, CL_INVALID_ARG_VALUE,
                        "is a value, but arg_value is NULL");
    REQUIRE_OF_ARGUMENT(size == expected, CL_INVALID_ARG_SIZE, "has %zu bytes, but arg_size is %zu",
                        expected, size);
    if (parameter->kind == WEFT_ARGUMENT_POINTER)
        return set_buffer(kernel, index, handle_at(value));
    if (parameter->kind == WEFT_ARGUMENT_IMAGE)
        return set_image(kernel, index, handle_at(value));
    if (parameter->kind == WEFT_ARGUMENT_SAMPLER)
        return set_sampler(kernel, index, handle_at(value));
    if (parameter->handle == PIPE_HANDLE)
        return set_pipe(kernel, index, handle_at(value));
    if (parameter->handle == QUEUE_HANDLE)
        return set_queue(kernel, index, handle_at(value));
    kernel_set_value(kernel, index, value);
    return CL_SUCCESS;
}

/* The calls differ in `misfit`, their code for an argument of another kind. */
static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *pointer, cl_int misfit)
{
    TRY(check_index(kernel, index));
    REQUIRE_OF_ARGUMENT(kernel->function->parameters[index].kind == WEFT_ARGUMENT_POINTER, misfit,
                        "is no global or constant pointer");
    kernel_set_pointer(kernel, index, pointer);
    return CL_SUCCESS;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return set_pointer(kernel, index, pointer, CL_INVALID_ARG_VALUE);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return clSetKernelArgSVMPointer(kernel, index, pointer);
}

cl_int clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index,
                                      cl_mem_device_address_ext address)
{
    return set_pointer(kernel, index, handle_at(&address), CL_INVALID_ARG_INDEX);
}

static void set_indirect(cl_kernel kernel, cl_kernel_exec_info name, const void *value)
{
    cl_bool is_on;
    memcpy(&is_on, value, sizeof is_on);
    uint32_t kind = name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM
                        ? 1
                        : 2U << (name - CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL);
    kernel->indirect_kinds = is_on ? kernel->indirect_kinds | kind : kernel->indirect_kinds & ~kind;
}

/* Kernels can reach all of the host's memory. What this call says matters only to
 * clMemBlockingFreeINTEL. */
cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                           const void *value)
{
    TRY(check_kernel(kernel));
    cl_context context = kernel->program->context;
    REQUIRE(value || !size, context, CL_INVALID_VALUE,
            "param_value is NULL, but param_value_size is %zu", size);
    switch (name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
        REQUIRE(size % sizeof(void *) == 0, context, CL_INVALID_VALUE,
                "param_value_size %zu is not that of a list of pointers", size);
        kernel_list_pointers(kernel, value, size / sizeof(void *));
        break;
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        REQUIRE(size == sizeof(cl_bool), context, CL_INVALID_VALUE,
                "param_value_size %zu is not that of a cl_bool", size);
        set_indirect(kernel, name, value);
        break;
    default:
        return FAIL(context, CL_INVALID_VALUE, "param_name 0x%04X is no setting of kernels", name);
    }
    return CL_SUCCESS;
}
