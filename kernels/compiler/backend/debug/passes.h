/* The passes that serve debuggers and the notes on source lines. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

bool find_source_function(struct kernel *kernel);
bool mark_variables(struct kernel *kernel);
bool repeat_marks(struct kernel *kernel);
bool settle_lines(struct kernel *kernel);
bool declare_variables(struct kernel *kernel);
bool locate_sources(struct kernel *kernel);

/* The start of a subprogram. */
LLVMMetadataRef kernel_location(const struct kernel *kernel, LLVMMetadataRef subprogram);
