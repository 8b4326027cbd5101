/* What only the hosts on Linux have. */
#pragma once

#include "tests/programs/hosts.h"

#include <glob.h>

glob_t matching(const char *pattern);

/* A host that makes thousands of programs, and gains no descriptor or mapping. */
void many_programs(void);
