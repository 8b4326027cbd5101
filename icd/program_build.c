/* Builds, compiles and links. A build is over when its call returns, and its callback has run. */
#include "driver/compiler/compiler_client.h"
#include "driver/program/build.h"
#include "icd/error.h"
#include "icd/program.h"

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
    TRY_CREATE(check_allocated(context, program));
    cl_int status = program_link(program, options, input_count, inputs);
    refuse(error, status);
    /* A link that failed still gives a program, for the sake of its log. */
    if (status != CL_SUCCESS && status != CL_LINK_PROGRAM_FAILURE) {
        program_release(program);
        return NULL;
    }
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
    compiler_unload();
    return CL_SUCCESS;
}
