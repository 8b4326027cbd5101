/* Queries about programs and their builds. */
#include "driver/program/program.h"
#include "icd/error.h"
#include "icd/info.h"

#include <string.h>

/* An answer is put together under the program's lock and given after it, since an error goes to the
 * application's callback. */
static cl_int give(struct info info, struct buffer *answer)
{
    cl_int status = answer->failed ? OUT_OF_HOST_MEMORY(info.context)
                                   : info_bytes(info, answer->data, answer->size);
    buffer_finish(answer);
    return status;
}

#define APPEND(answer, type, value) buffer_append(answer, &(type){value}, sizeof(type))

static void append_text(struct buffer *answer, const char *text)
{
    buffer_append(answer, text ? text : "", text ? strlen(text) + 1 : 1);
}

static cl_int source_info(struct info info, cl_program program)
{
    struct buffer answer = {0};
    if (program->origin == PROGRAM_FROM_SOURCE)
        buffer_append(&answer, program->text.data, program->text.size);
    append_text(&answer, "");
    return give(info, &answer);
}

static cl_int per_device_info(struct info info, cl_program program, cl_program_info name)
{
    struct buffer answer = {0};
    mutex_lock(&program->lock);
    for (cl_uint i = 0; i < program->device_count; i++) {
        const struct device_build *build = &program->builds[i];
        if (name == CL_PROGRAM_DEVICES)
            APPEND(&answer, cl_device_id, build->device);
        else
            APPEND(&answer, size_t, build->binary ? build->binary->file.size : 0);
    }
    mutex_unlock(&program->lock);
    return give(info, &answer);
}

static cl_int binaries_info(struct info info, cl_program program)
{
    TRY(info_reserve(info, program->device_count * sizeof(unsigned char *)));
    unsigned char **targets = (unsigned char **)info.value;
    mutex_lock(&program->lock);
    for (cl_uint i = 0; targets && i < program->device_count; i++) {
        const struct binary *binary = program->builds[i].binary;
        if (targets[i] && binary)
            memcpy(targets[i], binary->file.data, binary->file.size);
    }
    mutex_unlock(&program->lock);
    return CL_SUCCESS;
}

static void describe_executable(struct buffer *answer, const struct binary *binary,
                                cl_program_info name)
{
    if (name == CL_PROGRAM_NUM_KERNELS) {
        APPEND(answer, size_t, binary->function_count);
    } else if (name == CL_PROGRAM_KERNEL_NAMES) {
        for (size_t i = 0; i < binary->function_count; i++) {
            buffer_append(answer, ";", i > 0);
            buffer_append(answer, binary->functions[i].name, strlen(binary->functions[i].name));
        }
        append_text(answer, "");
    } else {
        /* OpenCL 3.0 has these two answer false on devices without OpenCL C++. */
        APPEND(answer, cl_bool, CL_FALSE);
    }
}

static cl_int executable_info(struct info info, cl_program program, cl_program_info name)
{
    struct buffer answer = {0};
    mutex_lock(&program->lock);
    const struct binary *binary = program_executable(program);
    if (binary)
        describe_executable(&answer, binary, name);
    mutex_unlock(&program->lock);
    REQUIRE(binary, info.context, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
    return give(info, &answer);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, INFO_PARAMETERS)
{
    TRY(check_program(program));
    struct info info = INFO_FOR(program->context);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return INFO_VALUE(info, cl_uint, object_references(&program->object));
    case CL_PROGRAM_CONTEXT:
        return INFO_VALUE(info, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return INFO_VALUE(info, cl_uint, program->device_count);
    case CL_PROGRAM_DEVICES:
    case CL_PROGRAM_BINARY_SIZES:
        return per_device_info(info, program, name);
    case CL_PROGRAM_SOURCE:
        return source_info(info, program);
    case CL_PROGRAM_IL:
        return info_bytes(info, program->text.data,
                          program->origin == PROGRAM_FROM_IL ? program->text.size : 0);
    case CL_PROGRAM_BINARIES:
        return binaries_info(info, program);
    case CL_PROGRAM_NUM_KERNELS:
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return executable_info(info, program, name);
    default:
        return info_unknown(info, name);
    }
}

/* Returns false for an unknown query. */
static bool describe_build(struct buffer *answer, const struct device_build *build,
                           cl_program_build_info name)
{
    const struct binary *binary = build->binary;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        APPEND(answer, cl_build_status, build->status);
        return true;
    case CL_PROGRAM_BUILD_OPTIONS:
        append_text(answer, build->options);
        return true;
    case CL_PROGRAM_BUILD_LOG:
        append_text(answer, build->log);
        return true;
    case CL_PROGRAM_BINARY_TYPE:
        APPEND(answer, cl_program_binary_type, binary ? binary->type : CL_PROGRAM_BINARY_TYPE_NONE);
        return true;
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        APPEND(answer, size_t,
               binary ? message_number(binary->message, WEFT_PROGRAM_VARIABLE_BYTES) : 0);
        return true;
    default:
        return false;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             INFO_PARAMETERS)
{
    TRY(check_program(program));
    REQUIRE(program_build_for(program, device), program->context, CL_INVALID_DEVICE,
            "device is no device of the program");
    struct info info = INFO_FOR(program->context);
    struct buffer answer = {0};
    mutex_lock(&program->lock);
    bool is_known = describe_build(&answer, program_build_used_by(program, device), name);
    mutex_unlock(&program->lock);
    return is_known ? give(info, &answer) : info_unknown(info, name);
}
