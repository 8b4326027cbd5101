/* What macOS tells of itself and of the CPU. */
#include "base/os/posix/native.h"
#include "base/os/system.h"

#include <sys/sysctl.h>
#include <unistd.h>

const struct system_names system_names = {"@rpath/libweft.dylib", "libOpenCL.1.dylib",
                                          "weft-compiler"};

bool native_is_privileged(void)
{
    return issetugid();
}

/* Kernels name no version of what they import. */
const char *system_library_version(void)
{
    return "";
}

bool system_has_fast_gathers(void)
{
    return false;
}

static uint64_t has(const char *feature)
{
    int value = 0;
    return !sysctlbyname(feature, &value, &(size_t){sizeof value}, NULL, 0) && value;
}

void system_cpu_capabilities(uint64_t words[3])
{
    words[0] = has("hw.optional.arm.FEAT_LSE") << 8 | has("hw.optional.arm.FEAT_FP16") << 10 |
               has("hw.optional.arm.FEAT_DotProd") << 20;
    words[1] = has("hw.optional.arm.FEAT_I8MM") << 13;
    words[2] = 0;
}
