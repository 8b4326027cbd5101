/* The parts of memory objects that are mapped. A mapping is open from the enqueue of its map to
 * that of its unmap, and in effect from the end of the first command to the end of the second. */
#pragma once

#include "driver/memory/memory.h"
#include "weft/check.h"

/* Returns the mapping's number, or 0 when out of memory. `size` is 0 for an image. */
uint64_t mapping_open(cl_mem memory, void *pointer, size_t size, cl_map_flags flags);
/* Returns the number of an open mapping at `pointer`, or 0 if there is none. */
uint64_t mapping_close(cl_mem memory, const void *pointer);
cl_uint mapping_count_open(cl_mem memory);

void mapping_begin(cl_mem memory, uint64_t number);
/* The number 0 stands for all of the object's mappings. */
void mapping_end(cl_mem memory, uint64_t number);

/* The offsets in a buffer around all that open mappings forbid a kernel to read, or to write. They
 * may be mappings of its parent or of another sub-buffer. Empty if `end` is 0. */
struct weft_span mapping_find_open(cl_mem buffer, bool for_writing);
/* Whether a mapping that is in effect forbids this access. */
bool mapping_forbids(cl_mem buffer, struct weft_span offsets, bool for_writing);
