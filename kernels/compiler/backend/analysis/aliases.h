/* Reads and copies the tags that lower/aliases.c gives to loads and stores. */
#pragma once

#include "kernels/compiler/ir/ir.h"

/* For two instructions that touch memory. */
bool may_alias(const struct ir *ir, LLVMValueRef a, LLVMValueRef b);
bool same_alias_tags(const struct ir *ir, LLVMValueRef a, LLVMValueRef b);
/* Returns `to`. */
LLVMValueRef copy_alias_tags(const struct ir *ir, LLVMValueRef from, LLVMValueRef to);
