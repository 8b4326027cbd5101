/* Says which call has failed, and what is wrong with a handle. */
#include "icd/error.h"

#include "base/buffer.h"
#include "base/os/thread.h"

THREAD_VARIABLE(call_name, NULL)

const char *call_enter(const char *name)
{
    const char *outer = thread_get(&call_name);
    thread_set(&call_name, name);
    return outer;
}

void call_leave(const char *const *outer)
{
    thread_set(&call_name, *outer);
}

_Atomic enum audience call_audience;

void note_audience(cl_context context)
{
    if (context_has_listener(context))
        call_audience = AUDIENCE_SOME;
    else
        atomic_compare_exchange_strong(&call_audience, &(enum audience){AUDIENCE_UNKNOWN},
                                       AUDIENCE_NONE);
}

void report_failure(cl_context context, cl_int code, const char *format, ...)
{
    if (!context_has_listener(context))
        return;
    struct buffer reason = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&reason, format, arguments);
    va_end(arguments);
    const char *name = thread_get(&call_name);
    context_report(context, code, "%s (in %s)", reason.data ? reason.data : format,
                   name ? name : "a call");
    buffer_finish(&reason);
}

static const char *kind_name(enum object_kind kind)
{
    static const char *const names[] = {
        "a platform", "a device",         "a context",         "a command queue",
        "an event",   "a memory object",  "a sampler",         "a program",
        "a kernel",   "a command buffer", "a mutable command", "a queue on the device",
    };
    if (kind < OBJECT_PLATFORM || kind > OBJECT_DEVICE_QUEUE)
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
