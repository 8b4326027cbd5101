/* The life of a program. build.c changes what it holds. */
#include "driver/program/program.h"

#include "driver/object/context.h"
#include "driver/object/device.h"

#include <stdlib.h>

cl_program program_create(cl_context context, struct device_list devices,
                          enum program_origin origin, struct buffer text)
{
    if (!devices.count)
        devices = (struct device_list){context->device_count, context->devices};
    cl_program program =
        text.failed ? NULL : calloc(1, sizeof *program + devices.count * sizeof *program->builds);
    if (!program) {
        buffer_finish(&text);
        return NULL;
    }
    object_init(program, OBJECT_PROGRAM);
    object_retain(context);
    program->context = context;
    program->origin = origin;
    program->text = text;
    for (cl_uint i = 0; i < devices.count; i++) {
        if (program_build_for(program, devices.devices[i]))
            continue;
        device_retain(devices.devices[i]);
        program->builds[program->device_count++] =
            (struct device_build){.device = devices.devices[i], .status = CL_BUILD_NONE};
    }
    return program;
}

void program_release(cl_program program)
{
    if (!object_release(program))
        return;
    for (cl_uint i = 0; i < program->device_count; i++) {
        struct device_build *build = &program->builds[i];
        binary_release(build->binary);
        free(build->options);
        free(build->log);
        device_release(build->device);
    }
    buffer_finish(&program->text);
    buffer_finish(&program->specialized);
    context_release(program->context);
    free(program);
}

struct device_build *program_build_for(cl_program program, cl_device_id device)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (program->builds[i].device == device)
            return &program->builds[i];
    return NULL;
}

const struct device_build *program_build_used_by(cl_program program, cl_device_id device)
{
    for (cl_device_id ancestor = device; ancestor; ancestor = ancestor->parent) {
        const struct device_build *build = program_build_for(program, ancestor);
        if (build && build->status != CL_BUILD_NONE)
            return build;
    }
    return program_build_for(program, device);
}

struct binary *program_executable(cl_program program)
{
    for (cl_uint i = 0; i < program->device_count; i++)
        if (build_is_executable(&program->builds[i]))
            return program->builds[i].binary;
    return NULL;
}

bool program_attach(cl_program program)
{
    HOLD(&program->lock);
    bool is_ready = program_executable(program) != NULL;
    for (cl_uint i = 0; i < program->device_count; i++)
        is_ready &= program->builds[i].status != CL_BUILD_IN_PROGRESS;
    program->kernel_count += is_ready;
    return is_ready;
}

void program_detach(cl_program program)
{
    HOLD(&program->lock);
    program->kernel_count--;
}
