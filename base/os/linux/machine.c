/* What Linux and glibc tell of themselves and of the CPU. */
#include "base/os/posix/native.h"
#include "base/os/system.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

const struct system_names system_names = {"libweft.so", "libOpenCL.so.1", "weft-compiler"};

bool native_is_privileged(void)
{
    return getauxval(AT_SECURE);
}

const char *system_library_version(void)
{
    return gnu_get_libc_version();
}

const char *system_math_library(void)
{
    void *library = dlopen(LIBM_SO, RTLD_LAZY);
    struct link_map *map = NULL;
    return library && !dlinfo(library, RTLD_DI_LINKMAP, &map) ? map->l_name : LIBM_SO;
}

bool system_has_fast_gathers(void)
{
    char state[sizeof "Vulnerable"] = "";
    FILE *file = fopen("/sys/devices/system/cpu/vulnerabilities/gather_data_sampling", "re");
    bool is_fast = file && fgets(state, sizeof state, file) && !strcmp(state, "Vulnerable");
    if (file)
        fclose(file);
    return is_fast;
}

void system_cpu_capabilities(uint64_t words[3])
{
    words[0] = getauxval(AT_HWCAP);
    words[1] = getauxval(AT_HWCAP2);
    int length = prctl(PR_SVE_GET_VL);
    words[2] = length < 0 ? 0 : length & PR_SVE_VL_LEN_MASK;
}
