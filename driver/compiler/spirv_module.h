/* The little that the driver reads of a SPIR-V module: its header and specialization constants. */
#pragma once

#include "base/buffer.h"

/* What keeps the bytes from being a module, or NULL. The translator checks the rest at the build.
 */
const char *spirv_module_fault(struct bytes module);

/* The next two take a module with no fault. The size is in bytes, and 0 if no constant has that
 * SpecId. */
size_t spirv_constant_size(struct bytes module, uint32_t id);
void spirv_set_constant(struct buffer *module, uint32_t id, const void *value);
