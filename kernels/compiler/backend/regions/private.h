/* A work-item's memory in the arena: see private.c. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* Reserves private memory for one value, and returns its offset. */
uint64_t private_reserve(struct kernel *kernel, uint64_t bytes, uint64_t alignment);
/* The work-item's copy of such a value. */
LLVMValueRef private_address(struct kernel *kernel, uint64_t offset, uint64_t bytes);
