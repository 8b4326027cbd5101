/* The part of the report that goes by source line. Notes are gathered, then written in order. */
#pragma once

#include "kernels/compiler/backend/analysis/accesses.h"

/* The branches and accesses of a region, as vector code of these shapes runs them. */
void notes_of_region(const struct shapes *shapes, const struct map *accesses);

/* A value that is saved at a barrier, which is the call `barrier`. */
void note_kept_value(struct kernel *kernel, LLVMValueRef barrier, LLVMValueRef value,
                     bool is_uniform);
void note_barrier(struct kernel *kernel, LLVMValueRef barrier, unsigned number);

/* Writes the notes that were gathered to the report, and forgets them. */
void notes_write(struct kernel *kernel);
