#include "tests/support/probes.h"

#include "tests/support/session.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t read_statm(bool is_resident)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    return strtoul(line + (is_resident ? strcspn(line, " ") : 0), NULL, 10) * getpagesize();
}

size_t mapped_bytes(void)
{
    return read_statm(false);
}

size_t resident_bytes(void)
{
    return read_statm(true);
}

size_t physical_bytes(void)
{
    return sysconf(_SC_PHYS_PAGES) * getpagesize();
}

size_t cache_line_bytes(void)
{
    long bytes = sysconf(_SC_LEVEL1_DCACHE_LINESIZE);
    return bytes > 0 ? bytes : 0;
}

bool thread_is_pinned(void)
{
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 && CPU_COUNT(&mask) == 1;
}
