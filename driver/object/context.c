/* Contexts, and the reports that go to their callbacks. */
#include "driver/object/context.h"

#include "base/digest.h"
#include "base/log.h"
#include "driver/object/device.h"
#include "driver/object/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cl_context context_create(const cl_device_id *devices, cl_uint count)
{
    cl_context context = calloc(1, sizeof *context + count * sizeof(cl_device_id));
    if (!context)
        return NULL;
    object_init(context, OBJECT_CONTEXT);
    for (cl_uint i = 0; i < count; i++) {
        if (context_has_device(context, devices[i]))
            continue;
        device_retain(devices[i]);
        context->devices[context->device_count++] = devices[i];
    }
    return context;
}

static void context_destroy(void *object)
{
    cl_context context = object;
    destructor_run_all(&context->destructors, context);
    if (context->memory)
        context->destroy_memory(context->memory);
    for (cl_uint i = 0; i < context->device_count; i++)
        device_release(context->devices[i]);
    free(context);
}

void context_release_as(cl_context context, enum releaser releaser)
{
    if (object_release(context) &&
        !destructor_defer(&context->destructors, releaser, context_destroy, context))
        context_destroy(context);
}

bool context_has_device(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    return false;
}

bool context_has_listener(cl_context context)
{
    return (context && context->callback) || log_is_enabled(LOG_ERRORS);
}

/* Programs probe for other vendors' extensions again and again, as PyOpenCL does for each kernel.
 * A line is forgotten when another takes its place in the table. */
static bool is_new_to_the_log(const char *line)
{
    enum { REMEMBERED_LINES = 1024 };
    static _Atomic uint64_t digests[REMEMBERED_LINES];
    struct digest digest = digest_of((struct bytes){line, strlen(line)});
    return atomic_exchange(&digests[digest.high % REMEMBERED_LINES], digest.low) != digest.low;
}

/* Only a long message needs the heap, since the news may be that memory has run out. */
void context_report(cl_context context, cl_int code, const char *format, ...)
{
    if (!context_has_listener(context))
        return;
    char brief[512];
    size_t start = (size_t)snprintf(brief, sizeof brief, "%s: ", constant_name(code));
    va_list arguments;
    va_start(arguments, format);
    size_t size =
        start + (size_t)vsnprintf(brief + start, sizeof brief - start, format, arguments) + 1;
    va_end(arguments);
    char *whole = size > sizeof brief ? malloc(size) : NULL;
    if (whole) {
        va_start(arguments, format);
        vsnprintf((char *)memcpy(whole, brief, start) + start, size - start, format, arguments);
        va_end(arguments);
    }
    if (log_is_enabled(LOG_ERRORS) && is_new_to_the_log(whole ? whole : brief))
        log_message(LOG_ERRORS, "%s", whole ? whole : brief);
    if (context && context->callback)
        context->callback(whole ? whole : brief, NULL, 0, context->user_data);
    free(whole);
}
