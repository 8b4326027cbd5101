/* The utilities for debug information that LLVM's C API lacks. */
#pragma once

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

LLVM_C_EXTERN_C_BEGIN

/* Functions and files */

void bridge_strip_debug_information(LLVMValueRef function);
/* Gives a function an artificial subprogram, at the line of another subprogram. */
void bridge_describe_function(LLVMValueRef function, LLVMMetadataRef like);
/* Makes debuggers show each function under the name that the source gave it. */
void bridge_drop_linkage_names(LLVMModuleRef module);

/* Returns the path at which debuggers will find a file, or NULL to leave it as it is. */
typedef const char *bridge_file_mover(void *state, LLVMMetadataRef file);
void bridge_move_files(LLVMModuleRef module, bridge_file_mover *move, void *state);

/* Variables */

struct bridge_variable {
    LLVMValueRef address;
    LLVMMetadataRef description, location;
};

/* Removes one of the declarations that precede an instruction. Returns false if there is none. */
bool bridge_take_declaration(LLVMValueRef instruction, struct bridge_variable *variable);
void bridge_drop_debug_records(LLVMValueRef instruction);
/* Says, before an instruction, that `variable.address` holds the variable's address. */
void bridge_declare_indirectly(LLVMValueRef instruction, struct bridge_variable variable);
/* Describes a global as a local variable of a subprogram. NULL if the global has no description. */
LLVMMetadataRef bridge_describe_as_local(LLVMValueRef global, LLVMMetadataRef subprogram);
/* Describes an array of three size_t as such a variable. */
LLVMMetadataRef bridge_describe_ids(LLVMModuleRef module, const char *name,
                                    LLVMMetadataRef subprogram);
/* Takes spir64's address space out of a global's description. */
void bridge_flatten_description(LLVMValueRef global);
/* The name of a variable that holds the value, or NULL. It lives as long as the context. */
const char *bridge_variable_name(LLVMValueRef value, size_t *length);

LLVM_C_EXTERN_C_END
