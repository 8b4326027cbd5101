/* Which memory a pointer of the item function, or of a function made from it, points into. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* The index of the argument that `value` loads, or -1. `kinds` has a bit for each allowed kind. */
int loaded_argument(const struct kernel *kernel, LLVMValueRef value, unsigned kinds);
/* The index of the buffer or image argument whose address `value` is, or -1. */
int object_argument(const struct kernel *kernel, LLVMValueRef value);

/* The one object that a pointer is derived from, or NULL. */
LLVMValueRef only_object(LLVMValueRef pointer);
/* Of a constant variable, or of a buffer whose size the driver offers; otherwise 0. */
uint64_t object_bytes(const struct kernel *kernel, LLVMValueRef object);
/* Tells the driver that the code counts on that size. */
void bind_object_bytes(struct kernel *kernel, LLVMValueRef object);
bool is_compact_object(const struct kernel *kernel, LLVMValueRef object);

bool points_into_parameter(LLVMValueRef pointer, enum parameter parameter);
bool points_into_local_memory(LLVMValueRef pointer);
/* In an alloca, or in the arena once the allocas have moved there. */
bool points_into_private_memory(LLVMValueRef pointer);
/* Whether all of its object is within WEFT_COMPACT_LIMIT bytes. */
bool points_into_compact_object(const struct kernel *kernel, LLVMValueRef pointer);
/* In private or local memory, a variable or an argument. */
bool points_into_known_object(const struct kernel *kernel, LLVMValueRef pointer);
