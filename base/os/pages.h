/* Memory straight from the system. It starts as zeros, and costs nothing until it is touched. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { PAGES_UNIT = 64 << 10 }; /* a multiple of every system's page size */

/* `size` is a multiple of the unit. Returns NULL when out of memory. */
void *pages_map(size_t size, bool wants_huge_pages);
void pages_unmap(void *start, size_t size); /* of a whole mapping */
