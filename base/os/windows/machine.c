/* What Windows tells of the machine, and of the limit on the process's job. */
#include "base/os/system.h"
#include "base/os/windows/win32.h"

#include <string.h>

/* Kernels name no version of what they import. */
const char *system_library_version(void)
{
    return "";
}

bool system_has_fast_gathers(void)
{
    return false;
}

static void ask_of_cpu(const char *name, DWORD type, void *answer, DWORD size)
{
    RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", name,
                 type, NULL, answer, &size);
}

struct system_limits system_limits(const char *root)
{
    (void)root;
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    struct system_limits limits = {.memory_bytes = memory.ullTotalPhys};
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job = {0};
    QueryInformationJobObject(NULL, JobObjectExtendedLimitInformation, &job, sizeof job, NULL);
    DWORD flags = job.BasicLimitInformation.LimitFlags;
    if (flags & JOB_OBJECT_LIMIT_JOB_MEMORY && job.JobMemoryLimit < limits.memory_bytes)
        limits.memory_bytes = job.JobMemoryLimit;
    if (flags & JOB_OBJECT_LIMIT_PROCESS_MEMORY && job.ProcessMemoryLimit < limits.memory_bytes)
        limits.memory_bytes = job.ProcessMemoryLimit;
    ask_of_cpu("~MHz", RRF_RT_REG_DWORD, &limits.megahertz, sizeof limits.megahertz);
    ask_of_cpu("ProcessorNameString", RRF_RT_REG_SZ, limits.name, sizeof limits.name);
    for (size_t end = strlen(limits.name); end && limits.name[end - 1] == ' '; end--)
        limits.name[end - 1] = '\0';
    ask_of_cpu("VendorIdentifier", RRF_RT_REG_SZ, limits.vendor, sizeof limits.vendor);
    return limits;
}
