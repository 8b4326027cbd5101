/* From the front end's module to one function that a work-item runs. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

bool select_entry(struct kernel *kernel);
bool link_builtins(struct kernel *kernel);
bool remove_poison(struct kernel *kernel);
bool make_divisions_safe(struct kernel *kernel, LLVMValueRef division);
bool lower_variables(struct kernel *kernel);
bool make_item_function(struct kernel *kernel);
bool fold_queries(struct kernel *kernel, LLVMValueRef call);
bool promote_variables(struct kernel *kernel);
bool inline_functions(struct kernel *kernel);
bool lower_printf(struct kernel *kernel, LLVMValueRef call);
bool lower_primitives(struct kernel *kernel, LLVMValueRef call);
bool promote_inlined_variables(struct kernel *kernel);
bool choose_quick_code(struct kernel *kernel);
bool fold_image_formats(struct kernel *kernel, LLVMValueRef load);
bool lower_multiply_adds(struct kernel *kernel, LLVMValueRef call);
bool mark_lockstep(struct kernel *kernel);
bool flatten_group(struct kernel *kernel);
bool tag_aliases(struct kernel *kernel);
bool lower_local_objects(struct kernel *kernel, LLVMValueRef call);

/* The entry of the code that initializes the program-scope variables. */
LLVMValueRef make_initializer(struct kernel *kernel);
bool inline_math(struct kernel *kernel);
