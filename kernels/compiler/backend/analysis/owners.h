/* Proves that work-items keep to their own elements of an object, as in `tile[id] += x`. It reads
 * the item function while the ids are still calls. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* The size of the elements, if a load or store stays within one whose index is the work-item's
 * linear local id plus a multiple of the group's size; or, outside local memory, its global id in a
 * range of one dimension. Otherwise 0. Two work-items cannot meet at accesses with the same size.
 */
int64_t own_element_bytes(const struct kernel *kernel, LLVMValueRef access);
/* Whether two loads or stores of local memory touch different fields of records of one size, in
 * whichever work-items they are made. */
bool touch_different_fields(const struct kernel *kernel, LLVMValueRef one, LLVMValueRef other);
