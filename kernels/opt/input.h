/* Reads weft-opt's input, and describes a kernel's arguments as the driver would. */
#pragma once

#include "base/buffer.h"
#include "weft/variant.h"

#include <llvm-c/Types.h>

/* A file whose name ends in .cl is OpenCL C, and any other is IR. `request` holds Clang's options
 * and the program's flags. Returns NULL after a message on stderr. */
LLVMModuleRef input_read(LLVMContextRef context, const char *path, struct buffer *request);
/* `arguments` has one for each parameter. Their constants are left as they are. */
void input_lay_out_arguments(LLVMValueRef kernel, struct weft_variant_argument *arguments);
