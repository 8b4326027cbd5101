/* A context: a set of devices, and the place that errors are reported to. */
#pragma once

#include "driver/object/destructor.h"
#include "driver/object/object.h"

typedef void context_callback(const char *message, const void *details, size_t details_size,
                              void *user_data);

struct _cl_context {
    struct object object;
    context_callback *callback; /* or NULL */
    void *user_data;
    destructor_stack destructors;
    struct context_memory *memory; /* see driver/memory/allocation.h */
    void (*destroy_memory)(struct context_memory *memory);
    atomic_bool has_allocated; /* memory that the application holds by pointer, ever */
    struct property_list properties;
    cl_uint device_count;
    cl_device_id devices[]; /* retained; no two alike */
};

/* Repeated devices count once. Returns NULL when out of memory. */
cl_context context_create(const cl_device_id *devices, cl_uint count);

/* See destructor.h for who calls the destructor callbacks. */
void context_release_as(cl_context context, enum releaser releaser);

static inline void context_release(cl_context context)
{
    context_release_as(context, RELEASER_DRIVER);
}

bool context_has_device(cl_context context, cl_device_id device);

/* Whether context_report would tell anybody. */
bool context_has_listener(cl_context context);

/* Tells WEFT_LOG=errors and the callback of `context`, which may be NULL, why something failed.
 * The message starts with the name of `code`. Hold no lock: the callback may call the API. */
__attribute__((cold, format(printf, 3, 4))) void context_report(cl_context context, cl_int code,
                                                                const char *format, ...);
