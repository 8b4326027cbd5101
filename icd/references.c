/* The entry points that retain and release. */
#include "base/os/shared_object.h"
#include "driver/commands/command_buffer.h"
#include "driver/commands/lifetime.h"
#include "driver/memory/memory.h"
#include "driver/object/device.h"
#include "driver/object/sampler.h"
#include "driver/program/kernel.h"
#include "icd/error.h"

static void release_context(cl_context context)
{
    context_release_as(context, RELEASER_APPLICATION);
}

static void release_memory(cl_mem memory)
{
    if (memory_has_device_address(memory))
        hold_for_pending_commands(memory);
    memory_release_as(memory, RELEASER_APPLICATION);
}

static void release_program(cl_program program)
{
    program_release(program);
    shared_object_unload_retired();
}

#define DEFINE(name, type, check, act)                                                             \
    cl_int name(type handle)                                                                       \
    {                                                                                              \
        TRY(check(handle));                                                                        \
        act(handle);                                                                               \
        return CL_SUCCESS;                                                                         \
    }
DEFINE(clRetainDevice, cl_device_id, check_device, device_retain)
DEFINE(clReleaseDevice, cl_device_id, check_device, device_release)
DEFINE(clRetainContext, cl_context, check_context, object_retain)
DEFINE(clReleaseContext, cl_context, check_context, release_context)
DEFINE(clRetainCommandQueue, cl_command_queue, check_any_queue, object_retain)
DEFINE(clReleaseCommandQueue, cl_command_queue, check_any_queue, queue_release)
DEFINE(clRetainEvent, cl_event, check_event, object_retain)
DEFINE(clReleaseEvent, cl_event, check_event, event_release)
DEFINE(clRetainMemObject, cl_mem, check_memory, object_retain)
DEFINE(clReleaseMemObject, cl_mem, check_memory, release_memory)
DEFINE(clRetainSampler, cl_sampler, check_sampler, object_retain)
DEFINE(clReleaseSampler, cl_sampler, check_sampler, sampler_release)
DEFINE(clRetainProgram, cl_program, check_program, object_retain)
DEFINE(clReleaseProgram, cl_program, check_program, release_program)
DEFINE(clRetainKernel, cl_kernel, check_kernel, object_retain)
DEFINE(clReleaseKernel, cl_kernel, check_kernel, kernel_release)
DEFINE(clRetainCommandBufferKHR, cl_command_buffer_khr, check_command_buffer, object_retain)
DEFINE(clReleaseCommandBufferKHR, cl_command_buffer_khr, check_command_buffer,
       command_buffer_release)
