/* Memory that ends at an inaccessible page, so that a stray access past its end faults. */
#pragma once

#include "weft/opencl.h"

/* The bytes are zero. They are aligned to the largest power of two that divides `size`. */
void *guarded_allocate(size_t size);
void guarded_free(void *bytes, size_t size);

/* A buffer of the session's context in such memory, which is freed with it. `contents` may be NULL.
 */
cl_mem create_guarded_buffer(size_t size, const void *contents);
