/* Reads cgroups of version 1 and 2, cpufreq and /proc/cpuinfo. */
#include "base/os/system.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

/* The number that is the file's word at `index`, from 0. Anything else, such as "max" or "-1",
 * means no limit and gives 0. */
static uint64_t read_number(const char *folder, const char *name, unsigned index)
{
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    char word[32] = "";
    for (unsigned i = 0; i <= index; i++)
        if (fscanf(file, "%31s", word) != 1)
            *word = '\0';
    fclose(file);
    long long number = strtoll(word, NULL, 10);
    return number > 0 ? (uint64_t)number : 0;
}

static void lower_quota(struct system_limits *limits, uint64_t time, uint64_t period)
{
    if (time == 0 || period == 0)
        return;
    uint64_t cpus = (time + period - 1) / period;
    if (cpus <= UINT16_MAX && (limits->cpu_quota == 0 || cpus < limits->cpu_quota))
        limits->cpu_quota = (unsigned)cpus;
}

static void lower_memory(struct system_limits *limits, uint64_t bytes)
{
    if (bytes > 0 && bytes < limits->memory_bytes)
        limits->memory_bytes = bytes;
}

static void read_unified(struct system_limits *limits, const char *folder)
{
    lower_quota(limits, read_number(folder, "cpu.max", 0), read_number(folder, "cpu.max", 1));
    lower_memory(limits, read_number(folder, "memory.max", 0));
}

static void read_cpu_controller(struct system_limits *limits, const char *folder)
{
    lower_quota(limits, read_number(folder, "cpu.cfs_quota_us", 0),
                read_number(folder, "cpu.cfs_period_us", 0));
}

static void read_memory_controller(struct system_limits *limits, const char *folder)
{
    lower_memory(limits, read_number(folder, "memory.limit_in_bytes", 0));
}

static const struct hierarchy {
    const char *controller; /* also the name of its folder; empty in version 2 */
    void (*read)(struct system_limits *limits, const char *folder);
} hierarchies[] = {
    {"", read_unified},
    {"cpu", read_cpu_controller},
    {"memory", read_memory_controller},
};

/* Every ancestor's limit counts. A container may see its own group at the top, and none below. */
static void read_ancestors(struct system_limits *limits, const char *root,
                           const struct hierarchy *hierarchy, const char *group)
{
    char folder[PATH_MAX];
    int length = snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s/", root,
                          hierarchy->controller, strcmp(group, "/") == 0 ? "" : group);
    if (length >= (int)sizeof folder)
        return;
    const char *top = folder + strlen(root) + strlen("/sys/fs/cgroup/");
    for (char *slash; (slash = strrchr(folder, '/')) >= top;) {
        *slash = '\0';
        hierarchy->read(limits, folder);
    }
}

/* A line is "number:controller,controller:path". */
static void read_membership(struct system_limits *limits, const char *root, char *line)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    const char *group = strsep(&line, "\n");
    for (const char *name; group && (name = strsep(&controllers, ","));)
        for (size_t i = 0; i < sizeof hierarchies / sizeof *hierarchies; i++)
            if (strcmp(name, hierarchies[i].controller) == 0)
                read_ancestors(limits, root, &hierarchies[i], group);
}

static unsigned read_megahertz(const char *root)
{
    uint64_t kilohertz =
        read_number(root, "sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", 0);
    /* Virtual machines have no cpufreq. */
    FILE *file = kilohertz ? NULL : open_in(root, "proc/cpuinfo");
    if (!file)
        return (unsigned)(kilohertz / 1000);
    unsigned megahertz = 0;
    for (char line[256]; !megahertz && fgets(line, sizeof line, file);)
        if (strncmp(line, "cpu MHz", 7) == 0)
            megahertz = (unsigned)strtoul(line + strcspn(line, "0123456789"), NULL, 10);
    fclose(file);
    return megahertz;
}

struct system_limits system_limits(const char *root)
{
    struct system_limits limits = {(uint64_t)sysconf(_SC_PHYS_PAGES) *
                                       (uint64_t)sysconf(_SC_PAGESIZE),
                                   .megahertz = read_megahertz(root)};
    FILE *file = open_in(root, "proc/self/cgroup");
    for (char line[PATH_MAX]; file && fgets(line, sizeof line, file);)
        read_membership(&limits, root, line);
    if (file)
        fclose(file);
    return limits;
}
