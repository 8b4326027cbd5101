/* Limits and the clock, read from made-up trees of proc/ and sys/. */
#include "base/os/system.h"

#include "tests/support/session.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char root[PATH_MAX / 2];

static int make_root(void **state)
{
    (void)state;
    snprintf(root, sizeof root, "%s/tests/system XXXXXX", WEFT_BUILD_FOLDER);
    return !mkdtemp(root);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *name, const char *text)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0);
    assert_true(file && fclose(file) == 0);
}

static struct system_limits read_limits(void)
{
    return system_limits(root);
}

static void the_tightest_ancestor_counts(void **state)
{
    (void)state;
    uint64_t physical = read_limits().memory_bytes;
    assert_true(physical > 1 << 20);
    put("proc/self/cgroup", "0::/jobs/my job\n");
    put("sys/fs/cgroup/jobs/my job/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/jobs/my job/memory.max", "max\n");
    assert_int_equal(read_limits().cpu_quota, 0);
    assert_int_equal(read_limits().memory_bytes, physical);
    put("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    put("sys/fs/cgroup/cpu.max", "800000 100000\n");
    put("sys/fs/cgroup/memory.max", "4096\n");
    assert_int_equal(read_limits().cpu_quota, 3);
    assert_int_equal(read_limits().memory_bytes, 4096);
}

static void a_container_of_version_1_sees_its_group_at_the_top(void **state)
{
    (void)state;
    put("proc/self/cgroup", "5:cpuset:/box\n4:cpu,cpuacct:/box\n3:memory:/\nnonsense\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(read_limits().cpu_quota, 0);
    put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "8192\n");
    assert_int_equal(read_limits().cpu_quota, 1);
    assert_int_equal(read_limits().memory_bytes, 8192);
}

static void the_clock_is_the_highest_that_is_told(void **state)
{
    (void)state;
    assert_int_equal(read_limits().megahertz, 0);
    put("proc/cpuinfo", "processor\t: 0\ncpu MHz\t\t: 2445.406\n");
    assert_int_equal(read_limits().megahertz, 2445);
    put("sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", "3500000\n");
    assert_int_equal(read_limits().megahertz, 3500);
}

#define IN_A_NEW_ROOT(test) cmocka_unit_test_setup_teardown(test, make_root, remove_root)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_A_NEW_ROOT(the_tightest_ancestor_counts),
        IN_A_NEW_ROOT(a_container_of_version_1_sees_its_group_at_the_top),
        IN_A_NEW_ROOT(the_clock_is_the_highest_that_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
