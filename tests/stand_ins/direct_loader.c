/* An OpenCL loader that knows only this build's driver, and calls through its dispatch table. */
#include "base/os/lock.h"
#include "base/os/shared_object.h"
#include "driver/commands/lifetime.h"
#include "driver/object/context.h"
#include "driver/queue/event.h"
#include "icd/entry_points.h"
#include "icd/parameters.h"

#include <stdio.h>
#include <stdlib.h>

static cl_icd_dispatch table;

/* cl_khr_icd 2.0 keeps a tag in two of the slots. */
static void load(void)
{
    const char *cause = NULL;
    struct shared_object *driver = shared_object_find(DRIVER_PATH, &cause);
    if (!driver) {
        fprintf(stderr, "cannot load " DRIVER_PATH ": %s\n", cause);
        abort();
    }
    clIcdGetPlatformIDsKHR_fn list = shared_object_symbol(driver, "clIcdGetPlatformIDsKHR");
    cl_platform_id platform;
    list(1, &platform, NULL);
    table = **(cl_icd_dispatch **)platform;
    table.clGetPlatformIDs = list;
    __typeof__(&clIcdGetFunctionAddressForPlatformKHR) find =
        table.clGetExtensionFunctionAddress("clIcdGetFunctionAddressForPlatformKHR");
    table.clUnloadCompiler = find(platform, "clUnloadCompiler");
}

static const cl_icd_dispatch *api(void)
{
    static struct once once;
    run_once(&once, load);
    return &table;
}

#define FORWARD(result, name, ...)                                                                 \
    result name(PARAMETERS(__VA_ARGS__))                                                           \
    {                                                                                              \
        return ((__typeof__(&name))api()->name)(ARGUMENTS(__VA_ARGS__));                           \
    }

#define FORWARD_CREATION(result, name, ...) FORWARD(result, name, __VA_ARGS__, cl_int *)

CORE_ENTRY_POINTS(FORWARD)
REFUSED_CALLS(FORWARD)
REFUSED_CREATIONS(FORWARD_CREATION)

cl_int clUnloadCompiler(void)
{
    return api()->clUnloadCompiler();
}
