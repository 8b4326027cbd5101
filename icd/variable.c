/* The host's access to program-scope variables, by name. */
#include "driver/code/variables.h"
#include "driver/commands/transfer.h"
#include "driver/program/program.h"
#include "icd/command_buffer.h"
#include "icd/error.h"

/* The program stays attached on success, so that no build replaces its binary. */
static cl_int attach_build(cl_program program, cl_device_id device,
                           const struct device_build **build)
{
    if (program_attach(program)) {
        *build = program_build_used_by(program, device);
        if (*build && build_is_executable(*build))
            return CL_SUCCESS;
        program_detach(program);
    }
    return FAIL(program->context, CL_INVALID_PROGRAM_EXECUTABLE,
                "the program has no executable for the device");
}

static cl_int find_variable(cl_context context, const struct device_build *build, const char *name,
                            struct variable *variable)
{
    REQUIRE(name, context, CL_INVALID_VALUE, "name is NULL");
    TRY(variables_find(context, build->binary, build->device, name, variable));
    REQUIRE(variable->data, context, CL_INVALID_ARG_VALUE,
            "the program has no global variable '%s'", name);
    return CL_SUCCESS;
}

static cl_int build_access(BUILDER_PARAMETERS, cl_program program, const char *name, size_t size,
                           size_t offset, const void *pointer)
{
    cl_context context = queue->context;
    const struct device_build *build = NULL;
    struct variable variable;
    TRY(check_handle(context, program, OBJECT_PROGRAM, CL_INVALID_PROGRAM));
    REQUIRE(program->context == context, context, CL_INVALID_CONTEXT,
            "the program and the queue belong to different contexts");
    TRY(attach_build(program, queue->device, &build));
    DETACH_AT_END(program);
    REQUIRE(pointer, context, CL_INVALID_VALUE, "ptr is NULL");
    TRY(find_variable(context, build, name, &variable));
    REQUIRE(offset <= variable.size && size <= variable.size - offset, context, CL_INVALID_VALUE,
            "%zu bytes at offset %zu pass the %zu bytes of variable '%s'", size, offset,
            variable.size, name);
    struct box place = host_box(variable.data + offset), host = host_box(pointer);
    bool is_read = type == CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL;
    *command = copy_command_create(type, is_read ? host : place, is_read ? place : host,
                                   linear_extent(size));
    if (*command)
        copy_hold_binary(*command, build->binary);
    return CL_SUCCESS;
}

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                        const char *name, cl_bool blocking, size_t size,
                                        size_t offset, void *target, ORDER_PARAMETERS)
{
    ENQUEUE_WITH(build_access, CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL, blocking, program, name, size,
                 offset, target);
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue queue, cl_program program,
                                         const char *name, cl_bool blocking, size_t size,
                                         size_t offset, const void *source, ORDER_PARAMETERS)
{
    ENQUEUE_WITH(build_access, CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL, blocking, program, name,
                 size, offset, source);
}

cl_int clGetDeviceGlobalVariablePointerINTEL(cl_device_id device, cl_program program,
                                             const char *name, size_t *size, void **pointer)
{
    const struct device_build *build = NULL;
    struct variable variable;
    TRY(check_program(program));
    TRY(check_handle(program->context, device, OBJECT_DEVICE, CL_INVALID_DEVICE));
    REQUIRE(pointer, program->context, CL_INVALID_VALUE, "the place for the pointer is NULL");
    TRY(attach_build(program, device, &build));
    DETACH_AT_END(program);
    TRY(find_variable(program->context, build, name, &variable));
    *pointer = variable.data;
    if (size)
        *size = variable.size;
    return CL_SUCCESS;
}
