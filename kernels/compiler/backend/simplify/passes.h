/* The passes that simplify the item function. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

bool expand_checked_copies(struct kernel *kernel);
bool specialize_arguments(struct kernel *kernel);
bool spare_tiny_groups(struct kernel *kernel);
bool fold_constant_branches(struct kernel *kernel);
bool keep_packed_copy(struct kernel *kernel);
bool scalarize_vectors(struct kernel *kernel);
bool combine_instructions(struct kernel *kernel);
bool optimize_loops(struct kernel *kernel);
bool hoist_past_rare_branches(struct kernel *kernel);
bool unroll_array_loops(struct kernel *kernel);
bool spread_rounds(struct kernel *kernel);
bool drop_hints(struct kernel *kernel);
bool expand_memory_intrinsics(struct kernel *kernel);
bool privatize_counters(struct kernel *kernel);
bool doubt_alignment(struct kernel *kernel, LLVMValueRef access);
bool outline_cas_loops(struct kernel *kernel);
bool normalize_recurrences(struct kernel *kernel);
bool relax_volatile(struct kernel *kernel);
bool split_items(struct kernel *kernel);
bool memoize_invariants(struct kernel *kernel);
