/* Small uses of the scheduler, each of which must end under every schedule. */
#pragma once

#include <stdbool.h>

struct scenario {
    const char *name;
    void *(*host)(void *unused);
    const char *machine; /* hwloc's synthetic description */
    unsigned preemptions;
    bool is_unpinned;
};

/* The last has no name. */
extern const struct scenario scenarios[];
