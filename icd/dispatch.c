/* What the loader sees: the dispatch table and the extension functions. */
#include "driver/commands/lifetime.h"
#include "driver/object/device.h"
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

/* OpenCL 3.1's slot follows the last of 3.0. Older headers have no name for it. */
enum {
    SLOT_OF_3_1 = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *) + 1
};

static union {
    cl_icd_dispatch named;
    uintptr_t slots[SLOT_OF_3_1 + 1];
} dispatch_table = {{.clGetKernelSubGroupInfoKHR = thunk_clGetKernelSubGroupInfo,
                     CORE_ENTRY_POINTS(SLOT) REFUSED_CALLS(SLOT) REFUSED_CREATIONS(SLOT)}};

/* No loader calls the two slots that hold the tag of cl_khr_icd 2.0, so older ones use the table as
 * ever. */
__attribute__((constructor)) static void hand_down_dispatch_table(void)
{
    uintptr_t *slots = dispatch_table.slots;
    slots[SLOT_OF_3_1] = (uintptr_t)thunk_clGetKernelSuggestedLocalWorkSizeKHR;
    slots[offsetof(cl_icd_dispatch, clGetPlatformIDs) / sizeof *slots] = CL_ICD2_TAG_KHR;
    slots[offsetof(cl_icd_dispatch, clUnloadCompiler) / sizeof *slots] = CL_ICD2_TAG_KHR;
    object_dispatch = weft_platform.object.dispatch = &dispatch_table.named;
}

cl_int clIcdSetPlatformDispatchDataKHR(cl_platform_id platform, void *data)
{
    REQUIRE(platform == &weft_platform, NULL, CL_INVALID_PLATFORM,
            "handle %p is not Weft's platform", (void *)platform);
    object_dispatch_data = weft_platform.object.dispatch_data = data;
    for (unsigned number = 0; number < MOST_DEVICES; number++)
        device_root(number)->object.dispatch_data = data;
    return CL_SUCCESS;
}

#define NAMED(result, name, ...) {#name, (void *)thunk_##name},

struct named_function {
    const char *name;
    void *function;
};

static const struct named_function slot_functions[] = {
    {"clUnloadCompiler", (void *)clUnloadCompiler},
    {"clGetKernelSuggestedLocalWorkSize", (void *)thunk_clGetKernelSuggestedLocalWorkSizeKHR},
    CORE_ENTRY_POINTS(NAMED) REFUSED_CALLS(NAMED) REFUSED_CREATIONS(NAMED){0}};

static const struct named_function extension_functions[] = {
    {"clIcdGetFunctionAddressForPlatformKHR", (void *)clIcdGetFunctionAddressForPlatformKHR},
    {"clIcdSetPlatformDispatchDataKHR", (void *)clIcdSetPlatformDispatchDataKHR},
    {"clIcdGetPlatformIDsKHR", (void *)thunk_clGetPlatformIDs},
    {"clGetPlatformInfo", (void *)thunk_clGetPlatformInfo},
    {"clCreateCommandQueueWithPropertiesKHR", (void *)thunk_clCreateCommandQueueWithProperties},
    {"clCreateProgramWithILKHR", (void *)thunk_clCreateProgramWithIL},
    {"clGetKernelSubGroupInfoKHR", (void *)thunk_clGetKernelSubGroupInfo},
    EXTENSION_ENTRY_POINTS(NAMED){0}};

static void *look_up(const struct named_function *list, const char *name)
{
    for (; name && list->name; list++)
        if (strcmp(list->name, name) == 0)
            return list->function;
    return NULL;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    return look_up(extension_functions, name);
}

void *clIcdGetFunctionAddressForPlatformKHR(cl_platform_id platform, const char *name)
{
    void *function = platform == &weft_platform ? look_up(slot_functions, name) : NULL;
    return function ? function : clGetExtensionFunctionAddressForPlatform(platform, name);
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    return platform == &weft_platform ? clGetExtensionFunctionAddress(name) : NULL;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id *platforms, cl_uint *count)
{
    return clGetPlatformIDs(capacity, platforms, count);
}
