/* How entry points refuse a call: with the specified code, and the broken rule in words. */
#pragma once

#include "driver/object/context.h"

/* Name the application's call, and restore the outer one's name: a callback may make another inside
 * it. */
const char *call_enter(const char *name);
void call_leave(const char *const *outer);

/* Whether the log, or any context so far, takes messages. If not, calls need not be named. */
enum audience { AUDIENCE_UNKNOWN, AUDIENCE_NONE, AUDIENCE_SOME };
extern _Atomic enum audience call_audience;

void note_audience(cl_context context); /* for each new context */

static inline bool call_names_are_unread(void)
{
    return atomic_load_explicit(&call_audience, memory_order_relaxed) == AUDIENCE_NONE;
}

/* context_report, with the name of the call. */
__attribute__((cold, format(printf, 3, 4))) void report_failure(cl_context context, cl_int code,
                                                                const char *format, ...);

/* Is `code`, after a message like "local size %zu does not divide global size %zu" has gone to
 * WEFT_LOG=errors and to the callback of `context`, which may be NULL. */
#define FAIL(context, code, ...) (report_failure(context, code, __VA_ARGS__), (cl_int)(code))

#define OUT_OF_HOST_MEMORY(context) FAIL(context, CL_OUT_OF_HOST_MEMORY, "out of host memory")
#define CHECK_ALLOCATED(context, is_allocated)                                                     \
    ((is_allocated) ? CL_SUCCESS : OUT_OF_HOST_MEMORY(context))

/* Returns the error, if `expression` is one, or FAIL(context, code, ...) unless `condition` holds.
 */
#define TRY(expression) TRY_RETURNING(expression, try_status)
#define REQUIRE(condition, ...)                                                                    \
    TRY(__builtin_expect(!(condition), 0) ? FAIL(__VA_ARGS__) : CL_SUCCESS)

/* The same for an entry point that returns a handle or a pointer. They store the error in its
 * parameter `error`, and return NULL. */
#define TRY_CREATE(expression) TRY_RETURNING(expression, refuse(error, try_status))
#define REQUIRE_CREATE(condition, ...) TRY_CREATE((condition) ? CL_SUCCESS : FAIL(__VA_ARGS__))

#define TRY_RETURNING(expression, result)                                                          \
    do {                                                                                           \
        cl_int try_status = (expression);                                                          \
        if (__builtin_expect(try_status != CL_SUCCESS, 0))                                         \
            return result;                                                                         \
    } while (0)

/* Stores `code` in an entry point's optional `error`, and is NULL. */
static inline void *refuse(cl_int *error, cl_int code)
{
    if (error)
        *error = code;
    return NULL;
}

/* Ends an entry point that returns a handle. A NULL `handle` means that memory ran out. */
static inline void *created(cl_context context, void *handle, cl_int *error)
{
    refuse(error, CHECK_ALLOCATED(context, handle));
    return handle;
}

void report_handle(cl_context context, const void *handle, enum object_kind kind, cl_int code);

/* Gives `code` for a handle that is null or of another kind. */
static inline cl_int check_handle(cl_context context, const void *handle, enum object_kind kind,
                                  cl_int code)
{
    if (__builtin_expect(object_is(handle, kind), 1))
        return CL_SUCCESS;
    report_handle(context, handle, kind, code);
    return code;
}

#define DEFINE_CHECK(name, type, kind, code)                                                       \
    static inline cl_int name(type handle)                                                         \
    {                                                                                              \
        return check_handle(NULL, handle, kind, code);                                             \
    }
DEFINE_CHECK(check_device, cl_device_id, OBJECT_DEVICE, CL_INVALID_DEVICE)
DEFINE_CHECK(check_context, cl_context, OBJECT_CONTEXT, CL_INVALID_CONTEXT)
DEFINE_CHECK(check_queue, cl_command_queue, OBJECT_QUEUE, CL_INVALID_COMMAND_QUEUE)
DEFINE_CHECK(check_event, cl_event, OBJECT_EVENT, CL_INVALID_EVENT)
DEFINE_CHECK(check_memory, cl_mem, OBJECT_MEMORY, CL_INVALID_MEM_OBJECT)
DEFINE_CHECK(check_sampler, cl_sampler, OBJECT_SAMPLER, CL_INVALID_SAMPLER)
DEFINE_CHECK(check_program, cl_program, OBJECT_PROGRAM, CL_INVALID_PROGRAM)
DEFINE_CHECK(check_kernel, cl_kernel, OBJECT_KERNEL, CL_INVALID_KERNEL)
DEFINE_CHECK(check_command_buffer, cl_command_buffer_khr, OBJECT_COMMAND_BUFFER,
             CL_INVALID_COMMAND_BUFFER_KHR)
#undef DEFINE_CHECK

/* For the few calls that take a queue on the device too. */
static inline cl_int check_any_queue(cl_command_queue queue)
{
    return object_is(queue, OBJECT_DEVICE_QUEUE) ? CL_SUCCESS : check_queue(queue);
}
