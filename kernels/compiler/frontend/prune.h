/* Dead code in an executable program. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

/* The module may be lazily loaded, and is whole afterwards. Fails if its bitcode is damaged. */
bool prune_executable(LLVMModuleRef module);
