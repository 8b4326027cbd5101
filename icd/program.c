/* Makes, builds, compiles and links programs. A build is over when its call returns, and its
 * callback has run. */
#include "driver/compiler/compiler_client.h"
#include "driver/compiler/spirv_module.h"
#include "driver/compiler/spirv_tools.h"
#include "driver/object/limits.h"
#include "driver/program/build.h"
#include "driver/program/built_in_kernels.h"
#include "icd/error.h"

#include <string.h>

/* The list may be empty. */
static cl_int check_device_list(cl_context context, struct device_list list)
{
    REQUIRE(!list.count == !list.devices, context, CL_INVALID_VALUE,
            "num_devices is %u, but device_list is %sNULL", list.count, list.devices ? "not " : "");
    for (cl_uint i = 0; i < list.count; i++)
        REQUIRE(context_has_device(context, list.devices[i]), context, CL_INVALID_DEVICE,
                "device_list[%u] is no device of the context", i);
    return CL_SUCCESS;
}

static cl_int check_given_devices(cl_context context, struct device_list list)
{
    TRY(check_context(context));
    REQUIRE(list.count, context, CL_INVALID_VALUE, "num_devices is 0");
    return check_device_list(context, list);
}

/* Each string is often a file, and its length often counts its terminator. Clang skips only the
 * byte-order mark that starts the whole. */
static struct bytes source_piece(const char *const *strings, const size_t *lengths, cl_uint index)
{
    static const char mark[] = "\xEF\xBB\xBF";
    struct bytes piece = {strings[index],
                          lengths && lengths[index] ? lengths[index] : strlen(strings[index])};
    while (piece.size && piece.size <= LIMIT_SOURCE_BYTES && !piece.data[piece.size - 1])
        piece.size--;
    if (index > 0 && piece.size >= strlen(mark) && !memcmp(piece.data, mark, strlen(mark)))
        piece = (struct bytes){piece.data + strlen(mark), piece.size - strlen(mark)};
    return piece;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *error)
{
    TRY_CREATE(check_context(context));
    REQUIRE_CREATE(count && strings, context, CL_INVALID_VALUE, "count is 0 or strings is NULL");
    size_t room = LIMIT_SOURCE_BYTES;
    for (cl_uint i = 0; i < count; i++) {
        REQUIRE_CREATE(strings[i], context, CL_INVALID_VALUE, "strings[%u] is NULL", i);
        size_t size = source_piece(strings, lengths, i).size;
        REQUIRE_CREATE(size <= room, context, CL_OUT_OF_RESOURCES,
                       "the source passes the limit of %d MiB", LIMIT_SOURCE_BYTES >> 20);
        room -= size;
    }
    struct buffer text = {0};
    for (cl_uint i = 0; i < count; i++) {
        struct bytes piece = source_piece(strings, lengths, i);
        buffer_append(&text, piece.data, piece.size);
    }
    return created(context,
                   program_create(context, (struct device_list){0}, PROGRAM_FROM_SOURCE, text),
                   error);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *error)
{
    TRY_CREATE(check_context(context));
    REQUIRE_CREATE(spirv_tools()->are_installed, context, CL_INVALID_OPERATION,
                   "SPIR-V needs the program llvm-spirv, which is not installed");
    REQUIRE_CREATE(il && length, context, CL_INVALID_VALUE, "il is NULL or length is 0");
    REQUIRE_CREATE(length <= LIMIT_SOURCE_BYTES, context, CL_OUT_OF_RESOURCES,
                   "the module passes the limit of %d MiB", LIMIT_SOURCE_BYTES >> 20);
    const char *fault = spirv_module_fault((struct bytes){il, length});
    REQUIRE_CREATE(!fault, context, CL_INVALID_VALUE, "il is no SPIR-V module for this device: %s",
                   fault);
    struct buffer text = {0};
    buffer_append(&text, il, length);
    return created(context, program_create(context, (struct device_list){0}, PROGRAM_FROM_IL, text),
                   error);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                          const void *value)
{
    TRY(check_program(program));
    cl_context context = program->context;
    REQUIRE(spirv_tools()->are_installed, context, CL_INVALID_OPERATION,
            "the device takes no SPIR-V");
    REQUIRE(program->origin == PROGRAM_FROM_IL, context, CL_INVALID_PROGRAM,
            "the program was not made from SPIR-V");
    size_t expected = spirv_constant_size(buffer_bytes(&program->text), id);
    REQUIRE(expected, context, CL_INVALID_SPEC_ID, "the module has no constant with SpecId %u", id);
    REQUIRE(value, context, CL_INVALID_VALUE, "spec_value is NULL");
    REQUIRE(size == expected, context, CL_INVALID_VALUE,
            "spec_size is %zu, but constant %u has %zu bytes", size, id, expected);

    mutex_lock(&program->lock);
    struct buffer *module = &program->specialized;
    if (!module->size)
        buffer_append(module, program->text.data, program->text.size);
    bool has_copy = !module->failed;
    if (has_copy)
        spirv_set_constant(module, id, value);
    else
        buffer_finish(module);
    mutex_unlock(&program->lock);
    return CHECK_ALLOCATED(context, has_copy);
}

static cl_int load_binary(cl_program program, cl_device_id device, struct bytes file, cl_uint index)
{
    cl_context context = program->context;
    REQUIRE(file.data && file.size, context, CL_INVALID_VALUE,
            "binaries[%u] is NULL or its length is 0", index);
    const char *fault = NULL;
    struct binary *binary = binary_from_file(file, &fault);
    REQUIRE(!fault, context, CL_INVALID_BINARY, "binaries[%u] cannot be used: %s", index, fault);
    TRY(CHECK_ALLOCATED(context, binary));
    struct device_build *build = program_build_for(program, device);
    binary_release(build->binary);
    build->binary = binary;
    return CL_SUCCESS;
}

/* Hands out `program`, unless `status` is an error. */
static cl_program kept(cl_program program, cl_int status, cl_int *error)
{
    refuse(error, status);
    if (status == CL_SUCCESS)
        return program;
    program_release(program);
    return NULL;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *error)
{
    struct device_list list = {count, devices};
    TRY_CREATE(check_given_devices(context, list));
    REQUIRE_CREATE(lengths && binaries, context, CL_INVALID_VALUE, "lengths or binaries is NULL");
    cl_program program = program_create(context, list, PROGRAM_FROM_BINARY, (struct buffer){0});
    TRY_CREATE(CHECK_ALLOCATED(context, program));
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        struct bytes file = {(const char *)binaries[i], lengths[i]};
        cl_int result = load_binary(program, devices[i], file, i);
        status = status == CL_SUCCESS ? result : status;
        if (statuses)
            statuses[i] = result;
    }
    return kept(program, status, error);
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                             const cl_device_id *devices, const char *names,
                                             cl_int *error)
{
    struct device_list list = {count, devices};
    TRY_CREATE(check_given_devices(context, list));
    struct buffer text = {0};
    REQUIRE_CREATE(names && built_in_kernels_source(names, &text), context, CL_INVALID_VALUE,
                   "kernel_names '%s' is no list of CL_DEVICE_BUILT_IN_KERNELS",
                   names ? names : "");
    cl_program program = program_create(context, list, PROGRAM_BUILT_IN, text);
    TRY_CREATE(CHECK_ALLOCATED(context, program));
    cl_int status = program_build(program, (struct device_list){0}, NULL);
    return kept(program, status == CL_SUCCESS ? status : CL_OUT_OF_RESOURCES, error);
}

typedef void CL_CALLBACK build_callback(cl_program program, void *user_data);

static cl_int check_callback(cl_context context, build_callback *callback, const void *user_data)
{
    REQUIRE(callback || !user_data, context, CL_INVALID_VALUE,
            "user_data is given, but pfn_notify is NULL");
    return CL_SUCCESS;
}

static cl_int check_program_devices(cl_program program, struct device_list list)
{
    TRY(check_program(program));
    TRY(check_device_list(program->context, list));
    for (cl_uint i = 0; i < list.count; i++)
        REQUIRE(program_build_for(program, list.devices[i]), program->context, CL_INVALID_DEVICE,
                "device_list[%u] is no device of the program", i);
    return CL_SUCCESS;
}

static bool has_text(cl_program program)
{
    return program->origin == PROGRAM_FROM_SOURCE || program->origin == PROGRAM_FROM_IL;
}

/* CL_INVALID_OPERATION means that the build did not begin. */
static cl_int notify(cl_program program, cl_int status, build_callback *callback, void *user_data)
{
    if (callback && status != CL_INVALID_OPERATION)
        callback(program, user_data);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, build_callback *callback, void *user_data)
{
    struct device_list list = {count, devices};
    TRY(check_program_devices(program, list));
    TRY(check_callback(program->context, callback, user_data));
    REQUIRE(has_text(program) || program->origin == PROGRAM_FROM_BINARY, program->context,
            CL_INVALID_OPERATION, "the program was not made from source, SPIR-V or a binary");
    return notify(program, program_build(program, list, options), callback, user_data);
}

static cl_int check_headers(cl_context context, struct embedded_headers headers)
{
    REQUIRE(!headers.count == !headers.programs && !headers.count == !headers.names, context,
            CL_INVALID_VALUE, "num_input_headers is %u, but input_headers or its names is %sNULL",
            headers.count, headers.count ? "" : "not ");
    for (cl_uint i = 0; i < headers.count; i++) {
        TRY(check_handle(context, headers.programs[i], OBJECT_PROGRAM, CL_INVALID_PROGRAM));
        REQUIRE(headers.programs[i]->context == context, context, CL_INVALID_CONTEXT,
                "input_headers[%u] belongs to another context", i);
        REQUIRE(headers.programs[i]->origin == PROGRAM_FROM_SOURCE, context, CL_INVALID_OPERATION,
                "input_headers[%u] was not made from source", i);
        REQUIRE(headers.names[i] && *headers.names[i], context, CL_INVALID_VALUE,
                "header_include_names[%u] is NULL or empty", i);
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                        const char *options, cl_uint header_count,
                        const cl_program *header_programs, const char **header_names,
                        build_callback *callback, void *user_data)
{
    struct device_list list = {count, devices};
    struct embedded_headers headers = {header_count, header_programs, header_names};
    TRY(check_program_devices(program, list));
    TRY(check_callback(program->context, callback, user_data));
    REQUIRE(has_text(program), program->context, CL_INVALID_OPERATION,
            "the program was not made from source or SPIR-V");
    /* The specification has a SPIR-V program ignore its headers. */
    if (program->origin == PROGRAM_FROM_SOURCE)
        TRY(check_headers(program->context, headers));
    return notify(program, program_compile(program, list, options, headers), callback, user_data);
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                         const char *options, cl_uint input_count, const cl_program *inputs,
                         build_callback *callback, void *user_data, cl_int *error)
{
    struct device_list list = {count, devices};
    TRY_CREATE(check_context(context));
    TRY_CREATE(check_device_list(context, list));
    REQUIRE_CREATE(input_count && inputs, context, CL_INVALID_VALUE,
                   "num_input_programs is 0 or input_programs is NULL");
    for (cl_uint i = 0; i < input_count; i++) {
        TRY_CREATE(check_handle(context, inputs[i], OBJECT_PROGRAM, CL_INVALID_PROGRAM));
        REQUIRE_CREATE(inputs[i]->context == context, context, CL_INVALID_CONTEXT,
                       "input_programs[%u] belongs to another context", i);
    }
    TRY_CREATE(check_callback(context, callback, user_data));
    cl_program program = program_create(context, list, PROGRAM_FROM_LINK, (struct buffer){0});
    TRY_CREATE(CHECK_ALLOCATED(context, program));
    cl_int status = program_link(program, options, input_count, inputs);
    /* A link that failed still gives a program, for the sake of its log. */
    if (status != CL_SUCCESS && status != CL_LINK_PROGRAM_FAILURE)
        return kept(program, status, error);
    refuse(error, status);
    notify(program, status, callback, user_data);
    return program;
}

cl_int clUnloadCompiler(void)
{
    compiler_unload();
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform)
{
    TRY(check_handle(NULL, platform, OBJECT_PLATFORM, CL_INVALID_PLATFORM));
    return clUnloadCompiler();
}

cl_int clSetProgramReleaseCallback(cl_program program,
                                   __attribute__((unused)) void (*callback)(cl_program, void *),
                                   __attribute__((unused)) void *user_data)
{
    TRY(check_program(program));
    return FAIL(program->context, CL_INVALID_OPERATION,
                "program-scope variables have no destructors to wait for");
}
