/* The steps from source or SPIR-V to a program message. */
#pragma once

#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/job.h"

/* Both return NULL on failure. */
LLVMModuleRef source_compile(struct job *job);
LLVMModuleRef spirv_translate(struct job *job);

/* Checks a module and makes it the result, as a program message. */
void program_package(struct job *job, LLVMModuleRef module);

/* Makes a module that is fresh from Clang do without the C++ runtime library. */
void cxx_runtime_lower(struct job *job, LLVMModuleRef module);

/* Makes ordinary functions of the kernels of blocks, in a module that is fresh from Clang or the
 * translator. Applications do not see them, and linked modules may repeat their names. */
void blocks_hide(LLVMModuleRef module);

/* Clang 22 compares queues and events with an instruction that does not take their types. */
void blocks_mend_comparisons(LLVMModuleRef module);

/* Gives each block that an executable may enqueue a kernel and a number. Returns those kernels. */
struct list blocks_number(struct job *job, LLVMModuleRef module);

/* Drops an executable's dead code. The module may be lazily loaded, and is whole afterwards. Fails
 * if its bitcode is damaged. */
bool prune_executable(struct job *job, LLVMModuleRef module);

/* Replaces each inline assembly statement that has no instruction with what it means. Returns
 * false if the module has other assembly outside its functions. */
bool assembly_lower_empty(LLVMModuleRef module);

/* Takes a function out of the cycles of calls that it is in. Returns false if it cannot, because
 * the function has work left after a call of itself. */
bool recursion_remove(LLVMValueRef function);

/* What a kernel can reach through calls and references. */
struct reach {
    bool shares;    /* it has local variables, collectives or sub-groups */
    uint64_t flags; /* enum weft_kernel_flag */
    uint64_t local_bytes;
    uint64_t private_bytes;
    const char *fault; /* the first, as long as the graph lives; or NULL */
};

struct reference_graph *reference_graph_create(LLVMModuleRef module, FILE *log);
void reference_graph_destroy(struct reference_graph *graph);

/* A function that `root` reaches and that reaches itself, or NULL. */
LLVMValueRef reach_find_recursion(struct reference_graph *graph, LLVMValueRef root);

/* Gives a function or a variable a fault, such as "is too large". No recursion is sought in it. */
void reach_refuse(struct reference_graph *graph, LLVMValueRef global, const char *fault);

/* An undefined symbol is a fault, and so is what the back end cannot compile. Each gets one line in
 * the log. */
struct reach reach_of(struct reference_graph *graph, LLVMValueRef root);

/* What a kernel's signature asks for that the device does not have, or NULL. */
const char *signature_fault(struct job *job, LLVMValueRef kernel);

/* Describes a kernel to the driver, in the fields of enum weft_kernel_tag. */
void signature_write(struct buffer *message, LLVMValueRef kernel, struct reach reach);

/* Gives a variable a further name, which stays with it through linking. */
void variables_add_name(LLVMValueRef variable, const char *name);

/* Writes WEFT_REPLY_VARIABLE_BYTES and WEFT_REPLY_VARIABLES. */
void variables_describe(struct job *job, LLVMModuleRef module);
