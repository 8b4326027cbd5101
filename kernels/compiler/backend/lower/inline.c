/* Inlines everything into the item function, since the vectorizer sees one function. Two kinds stay
 * calls unless they need the work-item's context: the library's cold paths, and the larger
 * functions of a kernel that would grow too much. */
#include "kernels/compiler/backend/lower/passes.h"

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
    summary->needs_item = LLVMIsDeclaration(function) && intrinsic_of(function) &&
                          !intrinsic_has(function, TRAIT_NATIVE);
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

static bool should_inline(const struct kernel *kernel, LLVMValueRef function,
                          const struct summary *summary)
{
    if (summary->needs_item || function == kernel->entry)
        return true;
    if (ir_has_attribute(function, "cold") && ir_has_attribute(function, "noinline"))
        return false;
    return !kernel_is_huge(kernel) || kernel_has_flag(kernel, WEFT_VARIANT_CHECKED) ||
           summary->instructions <= SMALL_INSTRUCTIONS;
}

bool promote_variables(struct kernel *kernel)
{
    /* Checks must see the accesses that these passes would drop for being out of bounds. */
    bool is_checked = kernel_has_flag(kernel, WEFT_VARIANT_CHECKED);
    bool changed = kernel_run(kernel, NULL,
                              is_checked ? "globaldce,function(lower-expect,mem2reg)"
                                         : "globaldce,function(lower-expect,sroa)");
    FOR_FUNCTIONS(function, kernel->ir.module)
        ir_zero_unset_values(function);
    return kernel_run(kernel, NULL, is_checked ? "simplifycfg" : "early-cse,simplifycfg") | changed;
}

/* Variables whose addresses were passed to a function. */
bool promote_inlined_variables(struct kernel *kernel)
{
    bool changed = kernel_run(kernel, kernel->item, "sroa");
    ir_zero_unset_values(kernel->item);
    return kernel_run(kernel, kernel->item, "early-cse") | changed;
}

bool inline_functions(struct kernel *kernel)
{
    struct map known = {0};
    if (summarize(kernel, &known, kernel->item)->instructions > HUGE_INSTRUCTIONS &&
        !kernel->facts.uses_sub_groups)
        kernel->facts.scalar_reason = SCALAR_HUGE;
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
    LLVMValueRef barrier = intrinsic_find(kernel->ir.module, INTRINSIC_BARRIER);
    if (barrier)
        ir_add_attribute(&kernel->ir, barrier, "noduplicate");
    return true;
}
