/* What any system tells of itself, which is nothing of the CPU. */
#include "base/os/posix/native.h"
#include "base/os/shared_object.h"
#include "base/os/system.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

const struct system_names system_names = {"libweft.so", "libOpenCL.so.1", "weft-compiler"};

bool native_is_privileged(void)
{
    return getuid() != geteuid() || getgid() != getegid();
}

const char *system_library_version(void)
{
    static struct utsname system;
    uname(&system);
    return system.release;
}

const char *system_math_library(void)
{
    return shared_object_path_of(dlsym(RTLD_DEFAULT, "tgamma"));
}

bool system_has_fast_gathers(void)
{
    return false;
}

void system_cpu_capabilities(uint64_t words[3])
{
    memset(words, 0, 3 * sizeof *words);
}
