/* Finds the x86 instructions that LLVM 22 may have got wrong. */
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

bool has_doubtful_ternary_logic(LLVMMemoryBufferRef object);
