/* What the loader sees: the dispatch table and the extension functions. */
#include "driver/commands/lifetime.h"
#include "driver/queue/event.h"
#include "icd/entry_points.h"
#include "icd/error.h"
#include "icd/parameters.h"
#include "icd/platform.h"

#include <string.h>

/* The application calls a thunk, which names the call for error messages. Entry points that call
 * each other keep that name. */
#define THUNK(result, name, ...)                                                                   \
    static result thunk_##name(PARAMETERS(__VA_ARGS__))                                            \
    {                                                                                              \
        if (call_names_are_unread())                                                               \
            return name(ARGUMENTS(__VA_ARGS__));                                                   \
        __attribute__((cleanup(call_leave), unused)) const char *outer = call_enter(#name);        \
        return name(ARGUMENTS(__VA_ARGS__));                                                       \
    }
CORE_ENTRY_POINTS(THUNK)
EXTENSION_ENTRY_POINTS(THUNK)

static cl_int refuse_call(const char *name)
{
    __attribute__((cleanup(call_leave), unused)) const char *outer = call_enter(name);
    return FAIL(NULL, CL_INVALID_OPERATION, "the function belongs to an unsupported extension");
}

#define REFUSED_CALL(result, name, ...)                                                            \
    static result thunk_##name(PARAMETERS(__VA_ARGS__))                                            \
    {                                                                                              \
        return refuse_call(#name);                                                                 \
    }
#define REFUSED_CREATION(result, name, ...)                                                        \
    static result thunk_##name(PARAMETERS(__VA_ARGS__), cl_int *error)                             \
    {                                                                                              \
        return refuse(error, refuse_call(#name));                                                  \
    }
REFUSED_CALLS(REFUSED_CALL)
REFUSED_CREATIONS(REFUSED_CREATION)

#define SLOT(result, name, ...) .name = thunk_##name,

const cl_icd_dispatch dispatch_table = {.clUnloadCompiler = clUnloadCompiler,
                                        .clGetKernelSubGroupInfoKHR = thunk_clGetKernelSubGroupInfo,
                                        CORE_ENTRY_POINTS(SLOT) REFUSED_CALLS(SLOT)
                                            REFUSED_CREATIONS(SLOT)};

__attribute__((constructor)) static void hand_down_dispatch_table(void)
{
    object_dispatch = &dispatch_table;
}

#define NAMED(result, name, ...) {#name, (void *)thunk_##name},

static const struct {
    const char *name;
    void *function;
} extension_functions[] = {
    {"clIcdGetPlatformIDsKHR", (void *)thunk_clGetPlatformIDs},
    {"clGetPlatformInfo", (void *)thunk_clGetPlatformInfo},
    {"clCreateCommandQueueWithPropertiesKHR", (void *)thunk_clCreateCommandQueueWithProperties},
    {"clCreateProgramWithILKHR", (void *)thunk_clCreateProgramWithIL},
    {"clGetKernelSubGroupInfoKHR", (void *)thunk_clGetKernelSubGroupInfo},
    EXTENSION_ENTRY_POINTS(NAMED)};

void *clGetExtensionFunctionAddress(const char *name)
{
    for (size_t i = 0; name && i < sizeof extension_functions / sizeof *extension_functions; i++)
        if (strcmp(extension_functions[i].name, name) == 0)
            return extension_functions[i].function;
    return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return platform == &weft_platform ? clGetExtensionFunctionAddress(name) : NULL;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    return clGetPlatformIDs(capacity, platforms, count);
}
