/* Entry points call each other, so the outermost counts. The walk ends where it leaves the library:
 * beyond that may lie another call, whose callback has made this one. The build keeps each entry
 * point's frame on the stack, by compiling this folder without tail calls. */
#include "icd/call_name.h"

#include "icd/entry_points.h"
#include "weft/opencl.h"

#include <stdint.h>
#include <unwind.h>

#define NAMED(name) {#name, (void *)(name)},

static const struct {
    const char *name;
    void *function;
} entry_points[] = {CORE_ENTRY_POINTS(NAMED) EXTENSION_ENTRY_POINTS(NAMED)};

/* The library's code lies between these two symbols of the linker's. */
#pragma GCC visibility push(hidden)
extern const char library_start[] __asm__("__ehdr_start"), code_end[] __asm__("_etext");
#pragma GCC visibility pop

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *name)
{
    uintptr_t function = _Unwind_GetRegionStart(frame);
    if (function < (uintptr_t)library_start || function >= (uintptr_t)code_end)
        return _URC_END_OF_STACK;
    for (size_t i = 0; i < sizeof entry_points / sizeof *entry_points; i++)
        if ((uintptr_t)entry_points[i].function == function)
            *(const char **)name = entry_points[i].name;
    return _URC_NO_REASON;
}

const char *call_name(void)
{
    const char *name = NULL;
    _Unwind_Backtrace(visit_frame, (void *)&name);
    return name;
}
