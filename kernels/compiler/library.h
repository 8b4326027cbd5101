/* The builtin library: an archive of bitcode modules inside the compiler, loaded as needed. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>

/* Indexes the archive ahead of its first use. Any thread may call it. */
void library_prepare(void);

bool library_defines(const char *symbol);

/* Links in the library's definition of each function that `module` declares and uses, and what
 * those need in turn. On failure, returns false and a message to free. */
bool library_link(LLVMModuleRef module, char **message);
