/* How much memory a device has. Under WEFT_MEMORY_LIMIT, the storage of memory objects and shared
 * allocations is counted against it, in equal parts for the root devices of their context. */
#pragma once

#include "weft/opencl.h"

#include <stdbool.h>

size_t budget_device_bytes(void);
size_t budget_largest_object(void);

bool budget_has_room(cl_context context, size_t size);

/* Returns false, and takes nothing, if there is no room. */
bool budget_take(cl_context context, size_t size);
void budget_give_back(cl_context context, size_t size);
