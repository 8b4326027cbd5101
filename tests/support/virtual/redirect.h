/* Comes before all instrumented code, and gives its heap and its prefetches to the controlling
 * program. */
#pragma once

#include "tests/support/virtual/virtual.h"

#include <stdlib.h>

#define malloc virtual_malloc
#define free virtual_free
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
#define __builtin_prefetch(address, ...) virtual_prefetch(address)
