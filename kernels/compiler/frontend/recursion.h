#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Takes a function out of the cycles of calls that it is in. Returns false if it cannot, because
 * the function has work left after a call of itself. */
bool recursion_remove(LLVMValueRef function);
