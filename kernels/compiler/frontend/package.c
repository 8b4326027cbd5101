/* Makes a program message of a module. An executable passes every check here, so that making its
 * machine code later cannot fail for a fault in the program. */
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/ir/globals.h"
#include "kernels/compiler/module.h"
#include "weft/binary.h"
#include "weft/opencl.h"
#include "weft/protocol.h"

#include <llvm-c/Analysis.h>

/* C99 gives a plain `inline` function no definition of its own, but programs count on one. */
static void keep_inline_definitions(LLVMModuleRef module)
{
    FOR_FUNCTIONS(function, module)
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
}

/* The back end follows calls of functions, not of their other names. */
static void resolve_aliases(LLVMModuleRef module)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
}

static bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
           !LLVMIsDeclaration(function);
}

static LLVMValueRef find_recursion(struct reference_graph *graph, LLVMModuleRef module)
{
    LLVMValueRef constructors = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    LLVMValueRef found = constructors ? reach_find_recursion(graph, constructors) : NULL;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function && !found;
         function = LLVMGetNextFunction(function))
        if (is_kernel(function))
            found = reach_find_recursion(graph, function);
    return found;
}

/* NULL if some recursion is no loop. */
static struct reference_graph *graph_without_recursion(LLVMModuleRef module, FILE *log)
{
    for (;;) {
        struct reference_graph *graph = reference_graph_create(module, log);
        LLVMValueRef function = find_recursion(graph, module);
        if (!function)
            return graph;
        bool is_removed = recursion_remove(function);
        if (!is_removed)
            reach_refuse(graph, function,
                         "calls itself before its last step, and OpenCL has no recursion");
        reference_graph_destroy(graph);
        if (!is_removed)
            return NULL;
    }
}

static bool describe_executable(struct job *job, LLVMModuleRef module, struct buffer *program)
{
    if (!prune_executable(job, module)) {
        fputs("error: the program's bitcode is damaged\n", job->log);
        return false;
    }
    resolve_aliases(module);
    if (!assembly_lower_empty(module)) {
        fputs("error: assembly outside a function is not supported\n", job->log);
        return false;
    }
    struct reference_graph *graph = graph_without_recursion(module, job->log);
    if (!graph)
        return false;
    struct reach reach;
    bool sound = true;
    FOR_FUNCTIONS(function, module) {
        if (!is_kernel(function))
            continue;
        sound &= reach_of(graph, function, &reach);
        size_t opened = message_open(program, WEFT_PROGRAM_KERNEL);
        sound &= signature_write(program, function, reach, job->log);
        message_close(program, opened);
    }
    LLVMValueRef constructors = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    if (constructors)
        sound &= reach_of(graph, constructors, &reach);
    reference_graph_destroy(graph);

    uint64_t variable_bytes = globals_lay_out(&job->arena, module, &(struct map){0});
    message_put_number(program, WEFT_PROGRAM_VARIABLE_BYTES, variable_bytes);
    if (variable_bytes || constructors)
        job->flags |= WEFT_PROGRAM_HAS_INITIALIZER;
    return sound;
}

/* Some of Clang's own builtins assume that `long long` has 64 bits, and give ill-typed code. */
static bool can_be_read_back(struct job *job, LLVMModuleRef module, struct bytes program)
{
    if (!LLVMVerifyModule(module, LLVMReturnStatusAction, NULL) ||
        module_load(job->context, message_get(program, WEFT_PROGRAM_BITCODE)))
        return true;
    fputs("error: Clang made invalid code of the program; look for a __builtin_ function that "
          "returns long long, and cast its result to ulong\n",
          job->log);
    return false;
}

void program_package(struct job *job, LLVMModuleRef module)
{
    uint64_t type = message_number(job->request, WEFT_REQUEST_TYPE);
    struct buffer program = {0};
    keep_inline_definitions(module);
    if (type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE || describe_executable(job, module, &program)) {
        message_put_number(&program, WEFT_PROGRAM_TYPE, type);
        message_put_number(&program, WEFT_PROGRAM_FLAGS, job->flags);
        module_put(&program, WEFT_PROGRAM_BITCODE, module);
        if (can_be_read_back(job, module, buffer_bytes(&program)))
            message_put(&job->reply, WEFT_REPLY_RESULT, program.data, program.size);
        job->reply.failed |= program.failed;
    }
    buffer_finish(&program);
}
