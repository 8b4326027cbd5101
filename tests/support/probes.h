/* What the system says of the test's own process. Each system's folder implements this. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

size_t mapped_bytes(void);
size_t resident_bytes(void);
size_t physical_bytes(void);
size_t cache_line_bytes(void); /* 0 if it is unknown */

bool thread_is_pinned(void);
