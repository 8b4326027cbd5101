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

static cl_int per_device_info(struct info info, cl_program program)
{
    struct buffer answer = {0};
    mutex_lock(&program->lock);
    for (cl_uint i = 0; i < program->device_count; i++) {
        const struct device_build *build = &program->builds[i];
        if (info.name == CL_PROGRAM_DEVICES)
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
    HOLD(&program->lock);
    for (cl_uint i = 0; targets && i < program->device_count; i++) {
        const struct binary *binary = program->builds[i].binary;
        if (targets[i] && binary)
            memcpy(targets[i], binary->file.data, binary->file.size);
    }
    return CL_SUCCESS;
}

static cl_int executable_info(struct info info, cl_program program)
{
    struct buffer names = {0};
    mutex_lock(&program->lock);
    const struct binary *binary = program_executable(program);
    size_t count = binary ? binary->function_count : 0;
    for (size_t i = 0; i < count && info.name == CL_PROGRAM_KERNEL_NAMES; i++)
        buffer_print(&names, "%s%s", i ? ";" : "", binary->functions[i].name);
    mutex_unlock(&program->lock);
    REQUIRE(binary, info.context, CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
    QUERY(CL_PROGRAM_NUM_KERNELS, size_t, count);
    /* OpenCL 3.0 has these two answer false on devices without OpenCL C++. */
    QUERY(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE);
    QUERY(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE);
    append_text(&names, "");
    return give(info, &names);
}

cl_int clGetProgramInfo(cl_program program, INFO_PARAMETERS)
{
    TRY(check_program(program));
    struct info info = INFO_FOR(program->context);
    QUERY(CL_PROGRAM_REFERENCE_COUNT, cl_uint, object_references(program));
    QUERY(CL_PROGRAM_CONTEXT, cl_context, program->context);
    QUERY(CL_PROGRAM_NUM_DEVICES, cl_uint, program->device_count);
    QUERY_WITH(CL_PROGRAM_DEVICES, per_device_info(info, program));
    QUERY_WITH(CL_PROGRAM_BINARY_SIZES, per_device_info(info, program));
    QUERY_WITH(CL_PROGRAM_SOURCE, source_info(info, program));
    size_t il_size = program->origin == PROGRAM_FROM_IL ? program->text.size : 0;
    QUERY_WITH(CL_PROGRAM_IL, info_bytes(info, program->text.data, il_size));
    QUERY_WITH(CL_PROGRAM_BINARIES, binaries_info(info, program));
    QUERY_WITH(CL_PROGRAM_NUM_KERNELS, executable_info(info, program));
    QUERY_WITH(CL_PROGRAM_KERNEL_NAMES, executable_info(info, program));
    QUERY_WITH(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, executable_info(info, program));
    QUERY_WITH(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, executable_info(info, program));
    return info_unknown(info);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, INFO_PARAMETERS)
{
    TRY(check_program(program));
    REQUIRE(program_build_for(program, device), program->context, CL_INVALID_DEVICE,
            "device is no device of the program");
    struct info info = INFO_FOR(program->context);
    struct buffer text = {0};
    mutex_lock(&program->lock);
    const struct device_build *build = program_build_used_by(program, device);
    const struct binary *binary = build->binary;
    cl_build_status status = build->status;
    cl_program_binary_type type = binary ? binary->type : CL_PROGRAM_BINARY_TYPE_NONE;
    size_t bytes = binary ? message_number(binary->message, WEFT_PROGRAM_VARIABLE_BYTES) : 0;
    bool is_text = name == CL_PROGRAM_BUILD_OPTIONS || name == CL_PROGRAM_BUILD_LOG;
    if (is_text)
        append_text(&text, name == CL_PROGRAM_BUILD_LOG ? build->log : build->options);
    mutex_unlock(&program->lock);
    QUERY(CL_PROGRAM_BUILD_STATUS, cl_build_status, status);
    QUERY(CL_PROGRAM_BINARY_TYPE, cl_program_binary_type, type);
    QUERY(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, size_t, bytes);
    return is_text ? give(info, &text) : info_unknown(info);
}
