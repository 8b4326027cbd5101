/* Contexts, and the reports that go to their callbacks. */
#include "driver/context.h"

#include "base/log.h"
#include "driver/allocation.h"
#include "driver/device.h"
#include "driver/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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

static void deliver(cl_context context, const char *message)
{
    log_message(LOG_ERRORS, "%s", message);
    if (context && context->callback)
        context->callback(message, NULL, 0, context->user_data);
}

bool context_has_listener(cl_context context)
{
    return (context && context->callback) || log_is_enabled(LOG_ERRORS);
}

void context_report(cl_context context, cl_int code, const char *format, ...)
{
    if (!context_has_listener(context))
        return;
    char *reason, *message;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&reason, format, arguments);
    va_end(arguments);
    if (length < 0) {
        deliver(context, status_name(code));
        return;
    }
    if (asprintf(&message, "%s: %s", status_name(code), reason) < 0)
        message = NULL;
    deliver(context, message ? message : reason);
    free(message);
    free(reason);
}
