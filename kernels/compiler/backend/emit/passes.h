/* From the regions' code to a work-group function that is ready for LLVM's code generator. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

bool make_local_atomics_plain(struct kernel *kernel, LLVMValueRef access);
bool read_before_atomic_updates(struct kernel *kernel);
bool acquire_atomic_results(struct kernel *kernel, LLVMValueRef access);
bool make_work_group_function(struct kernel *kernel);
bool export_code(struct kernel *kernel);
bool optimize_scalar_loops(struct kernel *kernel, struct region *region);
bool repack_vectors(struct kernel *kernel, struct region *region);
bool inline_regions(struct kernel *kernel);
bool hide_pointer_vectors(struct kernel *kernel, LLVMValueRef instruction);
bool optimize_work_group(struct kernel *kernel);
bool limit_alignment(struct kernel *kernel, LLVMValueRef instruction);
bool fix_vector_length(struct kernel *kernel);
bool clear_around_halves(struct kernel *kernel, LLVMValueRef conversion);
bool pair_lane_moves(struct kernel *kernel, LLVMValueRef extraction);
bool split_shuffles(struct kernel *kernel, LLVMValueRef shuffle);
bool cut_long_blocks(struct kernel *kernel);
bool spread_masks(struct kernel *kernel);
