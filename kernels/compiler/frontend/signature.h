/* Describes a kernel to the driver, from its parameters and its OpenCL metadata. */
#pragma once

#include "base/message.h"
#include "kernels/compiler/frontend/reach.h"

/* Writes the fields of enum weft_kernel_tag. Fails, with a line in the log, if the kernel asks for
 * what the device does not have. */
bool signature_write(struct buffer *message, LLVMValueRef kernel, struct reach reach, FILE *log);
