/* Inlines everything into the item function, since the vectorizer sees one function. Two kinds stay
 * calls: the library's cold paths, and the larger functions of a kernel that would grow too much.
 * Those that ask about the work-item get the item function's parameters before their own. */
#include "kernels/compiler/backend/lower/passes.h"
#include "kernels/compiler/ir/bridge.h"

enum { HUGE_INSTRUCTIONS = 60000, SMALL_INSTRUCTIONS = 60, MOST_STACK_BYTES = 1024 };

struct summary {
    uint64_t instructions; /* with its callees inlined */
    bool must_inline;      /* it takes part in what work-items do together, or needs the arena */
    bool needs_parameters; /* those of the item function */
    bool synchronizes;     /* it may see what other work-items do meanwhile */
};

/* Programs have no recursion. */
static const struct summary *summarize(struct kernel *kernel, struct map *known,
                                       LLVMValueRef function)
{
    struct summary *summary = map_get(known, function);
    if (summary)
        return summary;
    summary = map_ensure(&kernel->arena, known, function, sizeof *summary);
    summary->must_inline =
        intrinsic_has(function, TRAIT_CONVERGENT) || intrinsic_is(function, INTRINSIC_IS_PRIVATE);
    summary->needs_parameters = LLVMIsDeclaration(function) && intrinsic_of(function) &&
                                !intrinsic_has(function, TRAIT_NATIVE);
    FOR_BODY(instruction, function) {
        summary->instructions++;
        summary->synchronizes |= ir_is_synchronizing_read(instruction);
        /* Large arrays belong in the arena. */
        if (LLVMIsAAllocaInst(instruction))
            summary->must_inline |=
                ir_bytes(&kernel->ir, LLVMGetAllocatedType(instruction)) > MOST_STACK_BYTES;
        if (!LLVMIsACallInst(instruction) || !LLVMIsAFunction(LLVMGetCalledValue(instruction)))
            continue;
        const struct summary *callee = summarize(kernel, known, LLVMGetCalledValue(instruction));
        summary->must_inline |= callee->must_inline;
        summary->needs_parameters |= callee->needs_parameters;
        summary->synchronizes |= callee->synchronizes;
        if (summary->instructions <= HUGE_INSTRUCTIONS)
            summary->instructions += callee->instructions;
    }
    /* A loop that may wait must be able to let the others run. */
    summary->must_inline |= summary->synchronizes && ir_has_loops(function);
    return summary;
}

static bool should_inline(const struct kernel *kernel, LLVMValueRef function,
                          const struct summary *summary, bool is_huge)
{
    if (summary->must_inline || function == kernel->entry)
        return true;
    if (ir_has_attribute(function, "cold") && ir_has_attribute(function, "noinline") &&
        !summary->needs_parameters)
        return false;
    return !is_huge || kernel_has_flag(kernel, WEFT_VARIANT_CHECKED) ||
           summary->instructions <= SMALL_INSTRUCTIONS;
}

/* A builtin such as exp or sin is a call for a while longer, so that passes can see it whole. */
static bool is_costly_math(const struct kernel *kernel, LLVMValueRef function,
                           const struct summary *summary)
{
    enum { LEAST_INSTRUCTIONS = 16 };
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    if (kernel->facts.scalar_reason ||
        kernel_has_flag(kernel,
                        WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG | WEFT_VARIANT_UNOPTIMIZED) ||
        summary->instructions < LEAST_INSTRUCTIONS || summary->must_inline ||
        summary->needs_parameters || !ir_is_float(result) || ir_member_count(result))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (ir_is_kind(LLVMTypeOf(LLVMGetParam(function, i)), LLVMPointerTypeKind))
            return false;
    FOR_USERS(call, function)
        if (LLVMIsACallInst(call) && !bridge_reads_memory(call) && !bridge_writes_memory(call))
            return true;
    return false;
}

static void set_inlining(LLVMValueRef function, bool is_inlined)
{
    ir_remove_attribute(function, LLVMAttributeFunctionIndex,
                        is_inlined ? "noinline" : "alwaysinline");
    ir_add_attribute(function, is_inlined ? "alwaysinline" : "noinline");
}

bool inline_math(struct kernel *kernel)
{
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (intrinsic_is(function, INTRINSIC_MATH))
            set_inlining(function, true);
    return intrinsic_find(kernel->ir.module, INTRINSIC_MATH) &&
           kernel_run(kernel, NULL, "always-inline,globaldce,function(sroa)");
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
    struct list called = {0};
    bool is_huge = summarize(kernel, &known, kernel->item)->instructions > HUGE_INSTRUCTIONS;
    /* Sub-groups need vector code, which then makes its calls lane by lane. */
    if (is_huge && !kernel->facts.uses_sub_groups)
        kernel->facts.scalar_reason = SCALAR_HUGE;
    FOR_FUNCTIONS(function, kernel->ir.module) {
        if (LLVMIsDeclaration(function) || function == kernel->item)
            continue;
        const struct summary *summary = summarize(kernel, &known, function);
        bool inlined = should_inline(kernel, function, summary, is_huge);
        if (inlined && !is_huge && is_costly_math(kernel, function, summary))
            intrinsic_assign(function, INTRINSIC_MATH);
        set_inlining(function, inlined && !intrinsic_is(function, INTRINSIC_MATH));
        ir_remove_attribute(function, LLVMAttributeFunctionIndex, "convergent");
    }
    kernel_run(kernel, NULL, "always-inline,globaldce");
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (!LLVMIsDeclaration(function) && function != kernel->item &&
            summarize(kernel, &known, function)->needs_parameters)
            list_append(&kernel->arena, &called, function);
    bridge_prepend_parameters(kernel->item, (LLVMValueRef *)called.items, called.count);

    /* A loop around a barrier is not worth unrolling: each copy would be a region. */
    LLVMValueRef barrier = intrinsic_find(kernel->ir.module, INTRINSIC_BARRIER);
    if (barrier)
        ir_add_attribute(barrier, "noduplicate");
    return true;
}
