/* Inlines everything into the item function, since the vectorizer sees one function. Two kinds stay
 * calls unless they need the work-item's context: the library's cold paths, and the larger
 * functions of a kernel that would grow too much. */
#include "kernels/compiler/backend/widen/natives.h"

#include <string.h>

enum { HUGE_INSTRUCTIONS = 60000, SMALL_INSTRUCTIONS = 60, MOST_STACK_BYTES = 1024 };

struct summary {
    uint64_t instructions; /* with its callees inlined */
    bool needs_item;
};

/* Programs have no recursion. */
static const struct summary *summarize(struct kernel *kernel, struct map *known,
                                       LLVMValueRef function)
{
    struct summary *summary = map_get(known, function);
    if (summary)
        return summary;
    summary = ARENA_NEW(&kernel->arena, struct summary, 1);
    map_put(&kernel->arena, known, function, summary);
    summary->needs_item = LLVMIsDeclaration(function) && backend_implements(ir_name(function)) &&
                          strcmp(ir_name(function), ROOT_ESTIMATE_FUNCTION) != 0;
    FOR_BODY(instruction, function) {
        summary->instructions++;
        /* Large arrays belong in the arena. */
        if (LLVMIsAAllocaInst(instruction))
            summary->needs_item |=
                ir_bytes(&kernel->ir, LLVMGetAllocatedType(instruction)) > MOST_STACK_BYTES;
        if (!LLVMIsACallInst(instruction) || !LLVMIsAFunction(LLVMGetCalledValue(instruction)))
            continue;
        const struct summary *callee = summarize(kernel, known, LLVMGetCalledValue(instruction));
        summary->needs_item |= callee->needs_item;
        if (summary->instructions <= HUGE_INSTRUCTIONS)
            summary->instructions += callee->instructions;
    }
    return summary;
}

static void fold_query(struct kernel *kernel, const char *name, unsigned answer)
{
    LLVMValueRef function = LLVMGetNamedFunction(kernel->ir.module, name);
    if (function)
        FOR_USERS(call, function)
            ir_replace(call, ir_constant(kernel->ir.i32, answer));
}

static bool should_inline(const struct kernel *kernel, LLVMValueRef function,
                          const struct summary *summary)
{
    if (summary->needs_item || function == kernel->entry)
        return true;
    if (ir_has_attribute(function, "cold") && ir_has_attribute(function, "noinline"))
        return false;
    return !kernel->is_huge || kernel_has_flag(kernel, WEFT_VARIANT_CHECKED) ||
           summary->instructions <= SMALL_INSTRUCTIONS;
}

void inline_functions(struct kernel *kernel)
{
    fold_query(kernel, "__weft_relaxed_math", kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH));
    /* Yielding would cost each work-group collective a second barrier, so a kernel that has those
     * and knows nothing of sub-groups does without. */
    LLVMValueRef size = LLVMGetNamedFunction(kernel->ir.module, "__weft_sub_group_size");
    kernel->may_yield =
        !kernel->is_ordered || kernel->uses_sub_groups || (size && LLVMGetFirstUse(size));
    fold_query(kernel, "__weft_may_yield", kernel->may_yield);
    fold_query(kernel, "__weft_has_fma", kernel->target->has_fma);
    fold_query(kernel, "__weft_has_root_estimate",
               kernel->target->natives[NATIVE_ROOT_ESTIMATE] != NULL);
    fold_query(kernel, "__weft_sub_group_size", kernel->request->variant.sub_group_size);
    /* Checks must see the accesses that these passes would drop for being out of bounds. */
    bool is_checked = kernel_has_flag(kernel, WEFT_VARIANT_CHECKED);
    kernel_run(kernel, NULL,
               is_checked ? "globaldce,function(lower-expect,mem2reg)"
                          : "globaldce,function(lower-expect,sroa)");
    FOR_FUNCTIONS(function, kernel->ir.module)
        zero_unset_values(function);
    kernel_run(kernel, NULL, is_checked ? "simplifycfg" : "early-cse,simplifycfg");

    struct map known = {0};
    kernel->is_huge = summarize(kernel, &known, kernel->item)->instructions > HUGE_INSTRUCTIONS &&
                      !kernel->uses_sub_groups;
    kernel->is_reference |= kernel->is_huge;
    FOR_FUNCTIONS(function, kernel->ir.module) {
        if (LLVMIsDeclaration(function) || function == kernel->item)
            continue;
        bool inlined = should_inline(kernel, function, summarize(kernel, &known, function));
        ir_remove_attribute(function, LLVMAttributeFunctionIndex,
                            inlined ? "noinline" : "alwaysinline");
        ir_add_attribute(&kernel->ir, function, inlined ? "alwaysinline" : "noinline");
        ir_remove_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    }
    kernel_run(kernel, NULL, "always-inline,globaldce");

    /* A loop around a barrier is not worth unrolling: each copy would be a region. */
    LLVMValueRef barrier = LLVMGetNamedFunction(kernel->ir.module, "__weft_barrier");
    if (barrier)
        ir_add_attribute(&kernel->ir, barrier, "noduplicate");
}
