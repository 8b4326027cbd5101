/* The LLVM utilities that its C API lacks. */
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

/* Modules */

/* Loads the bodies that the roots need from a lazily loaded module, and drops all others. */
bool bridge_load_reachable(LLVMModuleRef module, const LLVMValueRef *roots, size_t count);
/* Replaces the target("spirv.*") types of images, samplers and events with pointers. */
void bridge_remap_opaque_types(LLVMModuleRef module);
/* Turns the constant expressions over a global into instructions, so that it can be replaced. */
void bridge_expand_constant_users(LLVMValueRef global);

/* Runs LLVM's passes, written as for `opt -passes`, on a function or, if that is NULL, on the
 * module. Returns whether they changed anything. */
bool bridge_run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMValueRef function,
                       const char *passes);

/* Functions */

/* A copy in which `parameter` is `constant`, without the other ways of a switch on it that ends the
 * entry block. Both may be NULL. */
LLVMValueRef bridge_clone_function(LLVMValueRef function, LLVMValueRef parameter,
                                   LLVMValueRef constant);
/* Gives some functions the parameters of `first` before their own. Only `first` and they may call
 * them, and each call passes its caller's on. */
void bridge_prepend_parameters(LLVMValueRef first, const LLVMValueRef *functions, unsigned count);
/* Whether a loop can be entered at more than one block. */
bool bridge_is_irreducible(LLVMValueRef function);
/* Moves an instruction and those after it to a new block, which the old one then jumps to. */
LLVMBasicBlockRef bridge_split_block(LLVMValueRef instruction);
/* Moves a block into a new function, which is returned, and calls that instead. NULL if it cannot.
 */
LLVMValueRef bridge_outline_block(LLVMBasicBlockRef block);
/* Puts a copy of a loop of one block before it, and returns the copy. */
LLVMBasicBlockRef bridge_repeat_loop(LLVMBasicBlockRef block);
/* Puts a new block on an edge, and returns its branch. */
LLVMValueRef bridge_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to);

/* Instructions */

bool bridge_reads_memory(LLVMValueRef instruction);
bool bridge_writes_memory(LLVMValueRef instruction);
/* Whether it may run where the program would not have run it. */
bool bridge_is_speculatable(LLVMValueRef instruction);
/* Whether two instructions differ at most in their operands, and not in a callee. */
bool bridge_is_same_operation(LLVMValueRef one, LLVMValueRef other);
/* Whether a value is an instruction of the same block, and not an earlier one. */
bool bridge_comes_later(LLVMValueRef value, LLVMValueRef instruction);
void bridge_drop_poison_flags(LLVMValueRef instruction);
void bridge_set_type(LLVMValueRef instruction, LLVMTypeRef type);
/* Makes an atomic read-modify-write or exchange a plain load and store. */
void bridge_lower_atomic(LLVMValueRef instruction);

/* The vector form of an element-wise intrinsic, or NULL. */
LLVMValueRef bridge_vector_intrinsic(LLVMValueRef call, unsigned lanes);
bool bridge_operand_stays_scalar(LLVMValueRef call, unsigned operand);

/* Pointers */

enum { BRIDGE_MOST = 8 };

/* What a getelementptr adds to its base: `constant` and each index times its scale. */
struct bridge_offset {
    int64_t constant;
    unsigned count;
    LLVMValueRef indices[BRIDGE_MOST];
    int64_t scales[BRIDGE_MOST];
};

bool bridge_offset_of(LLVMTargetDataRef layout, LLVMValueRef gep, struct bridge_offset *offset);
LLVMValueRef bridge_strip_constant_offset(LLVMTargetDataRef layout, LLVMValueRef pointer,
                                          int64_t *offset);
/* The values that a pointer may be derived from. Returns their count, or 0 if there are too many.
 */
unsigned bridge_underlying_objects(LLVMValueRef pointer, LLVMValueRef objects[BRIDGE_MOST]);

LLVM_C_EXTERN_C_END
