/* Generates machine code from the finished IR. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* Also writes the assembly, unless its path is NULL. Returns NULL after a failure. */
LLVMMemoryBufferRef emit_object(struct kernel *kernel, const char *assembly_path);
