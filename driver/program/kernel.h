/* A kernel object: a function of a built program, and the arguments that are set for it. The
 * setters trust their input. As the specification says, a kernel does not retain its arguments. */
#pragma once

#include "driver/program/program.h"

struct argument {
    bool is_set;
    bool is_near_end; /* see WEFT_COMPACT_REACH */
    uint32_t offer;   /* a small value or a small buffer's size, which code may be made for; or 0 */
    uintptr_t start, end; /* all that the kernel may reach through it */
    cl_mem memory;        /* or NULL */
    uint64_t local_bytes; /* of a local argument */
};

struct _cl_kernel {
    struct object object;
    cl_program program;        /* retained and attached */
    struct function *function; /* of the program's first executable */
    uint32_t unset_count;
    /* What kernel_variant_flags found, until an address changes. Launches may write it at once. */
    _Atomic uint32_t variant_flags;
    /* From clSetKernelExecInfo: a bit for each kind of memory that the kernel may reach through
     * pointers that it loads, and the first and last pointer that were listed. */
    uint32_t indirect_kinds;
    uintptr_t lowest_listed, highest_listed;
    uint32_t *constants; /* the formats of its images and the bits of its samplers */
    char *block;         /* the argument block, but for the offsets of local arguments */
    struct argument arguments[];
};

/* The caller has the program attached. Both return NULL when out of memory. */
cl_kernel kernel_create(cl_program program, struct function *function);
cl_kernel kernel_clone(cl_kernel kernel);

void kernel_release(cl_kernel kernel);

/* The kernel's function as it was built for a device, or NULL if it was not. */
struct function *kernel_function_for(cl_kernel kernel, cl_device_id device);

void kernel_set_value(cl_kernel kernel, cl_uint index, const void *value);
void kernel_set_local(cl_kernel kernel, cl_uint index, size_t size);
void kernel_set_buffer(cl_kernel kernel, cl_uint index, cl_mem buffer); /* or NULL */
void kernel_set_pointer(cl_kernel kernel, cl_uint index, const void *pointer);
void kernel_set_image(cl_kernel kernel, cl_uint index, cl_mem image);
void kernel_set_pipe(cl_kernel kernel, cl_uint index, cl_mem pipe);
void kernel_set_sampler(cl_kernel kernel, cl_uint index, cl_sampler sampler);

/* `pointers` need not be aligned. */
void kernel_list_pointers(cl_kernel kernel, const void *pointers, size_t count);

/* Those of WEFT_VARIANT_COMPACT, _DISJOINT and _STREAMING that suit the arguments. */
uint32_t kernel_variant_flags(cl_kernel kernel);

/* What the function's local variables and the local arguments ask for, without padding. */
uint64_t kernel_local_bytes(cl_kernel kernel, const struct function *function);
