#include "tests/support/probes.h"

#include "base/os/windows/win32.h"

#include <psapi.h>

size_t mapped_bytes(void)
{
    size_t bytes = 0;
    MEMORY_BASIC_INFORMATION region;
    for (char *at = NULL; VirtualQuery(at, &region, sizeof region); at += region.RegionSize)
        bytes += region.State == MEM_COMMIT ? region.RegionSize : 0;
    return bytes;
}

size_t resident_bytes(void)
{
    PROCESS_MEMORY_COUNTERS memory = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &memory, sizeof memory);
    return memory.WorkingSetSize;
}

size_t physical_bytes(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return memory.ullTotalPhys;
}

size_t cache_line_bytes(void)
{
    return 0;
}

bool thread_is_pinned(void)
{
    GROUP_AFFINITY affinity;
    return GetThreadGroupAffinity(GetCurrentThread(), &affinity) &&
           __builtin_popcountll(affinity.Mask) == 1;
}
