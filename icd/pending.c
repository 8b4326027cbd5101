/* Stands in for each entry point until its definition is linked. */
#include "icd/entry_points.h"

static int pending(void)
{
    return -59;
}

#define PENDING(name) int name(void) __attribute__((weak, alias("pending")));
CORE_ENTRY_POINTS(PENDING)
EXTENSION_ENTRY_POINTS(PENDING)
