/* Says what is wrong with a handle. */
#include "icd/error.h"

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
        context_report(context, code, "expected %s, but the handle is NULL", kind_name(kind));
    else
        context_report(context, code, "expected %s, but handle %p is %s", kind_name(kind), handle,
                       kind_name(((const struct object *)handle)->kind));
}
