/* Contexts, and the reports that go to their callbacks. */
#include "driver/context.h"

#include "base/log.h"
#include "driver/allocation.h"
#include "driver/device.h"
#include "driver/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cl_context context_create(const cl_device_id *devices, cl_uint count)
{
    cl_context context = calloc(1, sizeof *context + count * sizeof(cl_device_id));
    if (!context)
        return NULL;
    object_init(&context->object, OBJECT_CONTEXT);
    pthread_mutex_init(&context->lock, NULL);
    for (cl_uint i = 0; i < count; i++) {
        if (context_has_device(context, devices[i]))
            continue;
        device_retain(devices[i]);
        context->devices[context->device_count++] = devices[i];
    }
    return context;
}

void context_release(cl_context context)
{
    if (!object_release(&context->object))
        return;
    for (struct destructor destructor; destructor_pop(&context->destructors, &destructor);)
        destructor.call.context(context, destructor.user_data);
    allocation_free_all(context);
    for (cl_uint i = 0; i < context->device_count; i++)
        device_release(context->devices[i]);
    pthread_mutex_destroy(&context->lock);
    free(context);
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

/* Only a long message needs the heap, since the news may be that memory has run out. */
void context_report(cl_context context, cl_int code, const char *format, ...)
{
    if (!context_has_listener(context))
        return;
    char brief[512];
    size_t start = (size_t)snprintf(brief, sizeof brief, "%s: ", status_name(code));
    va_list arguments;
    va_start(arguments, format);
    size_t size =
        start + (size_t)vsnprintf(brief + start, sizeof brief - start, format, arguments) + 1;
    va_end(arguments);
    char *whole = size > sizeof brief ? malloc(size) : NULL;
    if (whole) {
        va_start(arguments, format);
        vsnprintf(mempcpy(whole, brief, start), size - start, format, arguments);
        va_end(arguments);
    }
    log_message(LOG_ERRORS, "%s", whole ? whole : brief);
    if (context && context->callback)
        context->callback(whole ? whole : brief, NULL, 0, context->user_data);
    free(whole);
}
