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

static LLVMValueRef find_recursion(struct reference_graph *graph, LLVMModuleRef module,
                                   const struct list *blocks)
{
    LLVMValueRef constructors = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    LLVMValueRef found = constructors ? reach_find_recursion(graph, constructors) : NULL;
    FOR_FUNCTIONS(function, module)
        if (!found && is_kernel(function))
            found = reach_find_recursion(graph, function);
    FOR_EACH(LLVMValueRef, block, *blocks)
        if (!found)
            found = reach_find_recursion(graph, block);
    return found;
}

/* Recursion that is no loop stays, as a fault. */
static struct reference_graph *graph_without_recursion(struct job *job, LLVMModuleRef module,
                                                       const struct list *blocks)
{
    struct list refused = {0};
    for (;;) {
        struct reference_graph *graph = reference_graph_create(module, job->log);
        FOR_EACH(LLVMValueRef, function, refused)
            reach_refuse(graph, function,
                         "calls itself before its last step, and OpenCL has no recursion");
        LLVMValueRef function = find_recursion(graph, module, blocks);
        if (!function)
            return graph;
        if (!recursion_remove(function))
            list_append(&job->arena, &refused, function);
        reference_graph_destroy(graph);
    }
}

static bool check_constructors(struct reference_graph *graph, LLVMValueRef constructors)
{
    if (reach_of(graph, constructors).flags & (WEFT_KERNEL_ASSERTS | WEFT_KERNEL_ENQUEUES))
        reach_refuse(graph, constructors, "has a constructor that does what only kernels may");
    return !reach_of(graph, constructors).fault;
}

/* Returns whether the kernel is sound. */
static bool describe_kernel(struct job *job, struct reference_graph *graph, LLVMValueRef kernel,
                            enum weft_program_tag tag, struct buffer *program)
{
    const char *fault = signature_fault(job, kernel);
    if (fault)
        reach_refuse(graph, kernel, fault);
    struct reach reach = reach_of(graph, kernel);
    size_t opened = message_open(program, tag);
    signature_write(program, kernel, reach);
    message_close(program, opened);
    return !reach.fault;
}

/* A compiler of SYCL or HIP puts all of a program's kernels into one module, also those for other
 * devices. So a kernel from SPIR-V that has a fault fails only itself, unless all do. */
static bool describe_kernels(struct job *job, struct reference_graph *graph, LLVMModuleRef module,
                             const struct list *blocks, struct buffer *program)
{
    unsigned sound = 0, faulty = 0;
    FOR_FUNCTIONS(function, module)
        if (is_kernel(function))
            ++*(describe_kernel(job, graph, function, WEFT_PROGRAM_KERNEL, program) ? &sound
                                                                                    : &faulty);
    FOR_EACH(LLVMValueRef, block, *blocks)
        if (!describe_kernel(job, graph, block, WEFT_PROGRAM_BLOCK, program))
            return false;
    if (!faulty || !sound || !(job->flags & WEFT_PROGRAM_TRANSLATED))
        return !faulty;
    fputs("warning: the program is built, but these kernels cannot run:\n", job->log);
    struct bytes rest = buffer_bytes(program);
    for (struct bytes kernel; message_next(&rest, WEFT_PROGRAM_KERNEL, &kernel);)
        if (message_count(kernel, WEFT_KERNEL_FAULT))
            fprintf(job->log, "    %s: %s\n", message_text(kernel, WEFT_KERNEL_NAME),
                    message_text(kernel, WEFT_KERNEL_FAULT));
    return true;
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
    struct list blocks = blocks_number(job, module);
    struct reference_graph *graph = graph_without_recursion(job, module, &blocks);
    LLVMValueRef constructors = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    bool sound = (!constructors || check_constructors(graph, constructors)) &&
                 describe_kernels(job, graph, module, &blocks, program);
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
