/* The environment, the locale, and what Linux knows of the CPU. */
#include "base/os/system.h"

#include <gnu/libc-version.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

const char *environment_get(const char *name)
{
    return secure_getenv(name);
}

void environment_set(const char *name, const char *value)
{
    setenv(name, value, 1);
}

int system_process_id(void)
{
    return getpid();
}

const char *system_library_version(void)
{
    return gnu_get_libc_version();
}

void *locale_enter_plain(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void locale_leave(void *previous)
{
    freelocale(uselocale(previous));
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
