/* Processor groups and affinity masks. A group is a word of a struct cpu_mask. */
#include "base/os/thread.h"
#include "base/os/windows/win32.h"

enum { MOST_GROUPS = MOST_CPUS / 64 };

const enum cpu_control system_cpu_control = CPUS_BY_GROUP;

/* A process's mask speaks of one group only. Unless it leaves out some of that group, nobody has
 * confined the process, and its threads may go to every group. */
struct cpu_mask process_cpus(void)
{
    struct cpu_mask all = {{1}};
    DWORD_PTR own = 0, whole = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &whole);
    GROUP_AFFINITY present;
    if (own && own != whole && GetThreadGroupAffinity(GetCurrentThread(), &present) &&
        present.Group < MOST_GROUPS) {
        all.words[0] = 0;
        all.words[present.Group] = own;
        return all;
    }
    for (WORD group = 0, count = GetActiveProcessorGroupCount(); group < count; group++) {
        DWORD cpus = GetActiveProcessorCount(group);
        if (cpus && group < MOST_GROUPS)
            all.words[group] = UINT64_MAX >> (64 - cpus);
    }
    return all;
}

bool thread_set_cpus(thread_handle thread, const struct cpu_mask *mask)
{
    HANDLE handle =
        OpenThread(THREAD_SET_INFORMATION | THREAD_QUERY_INFORMATION, FALSE, (DWORD)thread);
    GROUP_AFFINITY present;
    if (!handle || !GetThreadGroupAffinity(handle, &present)) {
        handle_close(handle);
        return false;
    }
    WORD group = present.Group % MOST_GROUPS;
    for (WORD other = 0; !mask->words[group] && other < MOST_GROUPS; other++)
        group = other;
    bool is_set = SetThreadGroupAffinity(
        handle, &(GROUP_AFFINITY){.Mask = mask->words[group], .Group = group}, NULL);
    CloseHandle(handle);
    return is_set;
}

unsigned thread_current_cpu(void)
{
    PROCESSOR_NUMBER cpu;
    GetCurrentProcessorNumberEx(&cpu);
    return 64U * cpu.Group + cpu.Number;
}
