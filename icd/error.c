/* Says which call has failed, and what is wrong with a handle. */
#include "icd/error.h"

#include "icd/call_name.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void report_failure(cl_context context, cl_int code, const char *format, ...)
{
    if (!context_has_listener(context))
        return;
    char *reason;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&reason, format, arguments) < 0)
        reason = NULL;
    va_end(arguments);
    const char *name = call_name();
    context_report(context, code, "%s (in %s)", reason ? reason : format, name ? name : "a call");
    free(reason);
}

static const char *kind_name(enum object_kind kind)
{
    static const char *const names[] = {
        "a platform", "a device",         "a context",         "a command queue",
        "an event",   "a memory object",  "a sampler",         "a program",
        "a kernel",   "a command buffer", "a mutable command",
    };
    if (kind < OBJECT_PLATFORM || kind > OBJECT_MUTABLE_COMMAND)
        return "no live object of this driver";
    return names[kind - OBJECT_PLATFORM];
}

void report_handle(cl_context context, const void *handle, enum object_kind kind, cl_int code)
{
    if (!handle)
        report_failure(context, code, "expected %s, but the handle is NULL", kind_name(kind));
    else
        report_failure(context, code, "expected %s, but handle %p is %s", kind_name(kind), handle,
                       kind_name(((const struct object *)handle)->kind));
}
