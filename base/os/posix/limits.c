/* The machine's memory, where no limit on it or on CPU time can be read. */
#include "base/os/system.h"

#include <unistd.h>

struct system_limits system_limits(const char *root)
{
    (void)root;
    return (struct system_limits){.memory_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) *
                                                  (uint64_t)sysconf(_SC_PAGESIZE)};
}
