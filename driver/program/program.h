/* A program: its source or SPIR-V, and for each of its devices the outcome of the last build. */
#pragma once

#include "base/os/lock.h"
#include "driver/object/object.h"
#include "driver/program/binary.h"

enum program_origin {
    PROGRAM_FROM_SOURCE,
    PROGRAM_FROM_IL,
    PROGRAM_FROM_BINARY,
    PROGRAM_FROM_LINK,
    PROGRAM_BUILT_IN,
};

struct device_build {
    cl_device_id device; /* retained */
    cl_build_status status;
    char *options;         /* or NULL */
    char *log;             /* or NULL */
    struct binary *binary; /* retained, or NULL; devices that were built together share one */
};

struct _cl_program {
    struct object object;
    cl_context context; /* retained */
    enum program_origin origin;
    struct buffer text; /* the source or the SPIR-V as given; never changes */

    /* Guards all below. No build starts while there is a kernel, so kernels read `builds` freely.
     */
    struct mutex lock;
    struct buffer specialized; /* the SPIR-V with the constants that were set, or empty */
    size_t kernel_count;
    cl_uint device_count; /* never changes, nor do the devices */
    struct device_build builds[];
};

struct device_list {
    cl_uint count;
    const cl_device_id *devices;
};

/* An empty list stands for all of the context's devices. Takes over `text`, which may be empty,
 * whatever the result. Returns NULL when out of memory. */
cl_program program_create(cl_context context, struct device_list devices,
                          enum program_origin origin, struct buffer text);
void program_release(cl_program program);

/* NULL if the device is not the program's. */
struct device_build *program_build_for(cl_program program, cl_device_id device);

/* The device's own build or, if it was never built for, that of its nearest ancestor that was. */
const struct device_build *program_build_used_by(cl_program program, cl_device_id device);

static inline bool build_is_executable(const struct device_build *build)
{
    return build->status == CL_BUILD_SUCCESS &&
           build->binary->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

/* The first executable among the builds, or NULL. The caller holds the lock, or a kernel. */
struct binary *program_executable(cl_program program);

/* Keeps builds from starting until the matching detach. Fails if there is no executable, or a build
 * is under way. */
bool program_attach(cl_program program);
void program_detach(cl_program program);

static inline void program_leave(const cl_program *attached)
{
    program_detach(*attached);
}

/* Detaches when the block around it ends. */
#define DETACH_AT_END(program)                                                                     \
    __attribute__((cleanup(program_leave), unused)) cl_program attached = program
