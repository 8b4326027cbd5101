/* What the loader sees: the dispatch table and the extension functions. */
#include "driver/object/object.h"
#include "icd/entry_points.h"
#include "icd/platform.h"
#include "icd/unsupported.h"

#include <string.h>

#define SLOT(name) .name = (name),
#define REFUSED_SLOT(name, refusal)                                                                \
    .name = (__typeof__(dispatch_table.name))(void (*)(void))(refusal),

const cl_icd_dispatch dispatch_table = {.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo,
                                        CORE_ENTRY_POINTS(SLOT)
                                            UNSUPPORTED_ENTRY_POINTS(REFUSED_SLOT)};

__attribute__((constructor)) static void hand_down_dispatch_table(void)
{
    object_dispatch = &dispatch_table;
}

#define NAMED(name) {#name, (void *)(name)},

static const struct {
    const char *name;
    void *function;
} extension_functions[] = {
    {"clIcdGetPlatformIDsKHR", (void *)clGetPlatformIDs},
    {"clGetPlatformInfo", (void *)clGetPlatformInfo},
    {"clCreateCommandQueueWithPropertiesKHR", (void *)clCreateCommandQueueWithProperties},
    {"clCreateProgramWithILKHR", (void *)clCreateProgramWithIL},
    {"clGetKernelSubGroupInfoKHR", (void *)clGetKernelSubGroupInfo},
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
