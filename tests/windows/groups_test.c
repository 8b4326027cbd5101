/* Wine has one processor group, so this program takes the place of the calls that tell of them. */
#include "base/os/thread.h"
#include "base/os/windows/win32.h"
#include "tests/support/session.h"

static const DWORD sizes[] = {48, 64, 40, 8};
static GROUP_AFFINITY thread;
static DWORD_PTR process_mask;

static WORD count_groups(void)
{
    return COUNT_OF(sizes);
}

static DWORD count_cpus(WORD group)
{
    return sizes[group];
}

static BOOL get_process_mask(HANDLE process, DWORD_PTR *own, DWORD_PTR *whole)
{
    *own = process_mask;
    *whole = process_mask ? UINT64_MAX >> (64 - sizes[thread.Group]) : 0;
    return process != NULL;
}

static BOOL get_affinity(HANDLE handle, GROUP_AFFINITY *affinity)
{
    *affinity = thread;
    return handle != NULL;
}

static BOOL set_affinity(HANDLE handle, const GROUP_AFFINITY *affinity, GROUP_AFFINITY *previous)
{
    if (previous || affinity->Group >= COUNT_OF(sizes) || !affinity->Mask)
        return FALSE;
    thread = *affinity;
    return handle != NULL;
}

static void get_cpu(PROCESSOR_NUMBER *cpu)
{
    *cpu = (PROCESSOR_NUMBER){.Group = thread.Group, .Number = __builtin_ctzll(thread.Mask)};
}

/* A call to a DLL goes through a pointer of such a name. */
#define REPLACE(name, function) __typeof__(&name) own_##name __asm__("__imp_" #name) = function

REPLACE(GetActiveProcessorGroupCount, count_groups);
REPLACE(GetActiveProcessorCount, count_cpus);
REPLACE(GetProcessAffinityMask, get_process_mask);
REPLACE(GetThreadGroupAffinity, get_affinity);
REPLACE(SetThreadGroupAffinity, set_affinity);
REPLACE(GetCurrentProcessorNumberEx, get_cpu);

static const struct cpu_mask all = {{0xffffffffffff, UINT64_MAX, 0xffffffffff, 0xff}};

static void a_process_has_all_groups_unless_it_is_confined(void **state)
{
    (void)state;
    thread = (GROUP_AFFINITY){.Mask = 1, .Group = 2};
    /* The mask is 0 once a process has threads in several groups. */
    const DWORD_PTR masks[] = {all.words[2], 0, 0xf0};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        process_mask = masks[i];
        struct cpu_mask found = process_cpus(), confined = {{[2] = 0xf0}};
        assert_memory_equal(&found, masks[i] == 0xf0 ? &confined : &all, sizeof all);
    }
}

static void a_thread_can_be_pinned_to_each_cpu_and_then_roams_its_group(void **state)
{
    (void)state;
    for (unsigned group = 0; group < COUNT_OF(sizes); group++)
        for (unsigned cpu = 0; cpu < sizes[group]; cpu++) {
            struct cpu_mask one = {0};
            one.words[group] = UINT64_C(1) << cpu;
            assert_true(thread_set_cpus(thread_self(), &one));
            assert_int_equal(thread_current_cpu(), 64 * group + cpu);
            assert_true(thread_set_cpus(thread_self(), &all));
            assert_int_equal(thread.Group, group);
            assert_int_equal(thread.Mask, all.words[group]);
        }
    assert_false(thread_set_cpus(thread_self(), &(struct cpu_mask){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_process_has_all_groups_unless_it_is_confined),
        cmocka_unit_test(a_thread_can_be_pinned_to_each_cpu_and_then_roams_its_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
