/* Finds what each region costs as scalar code, before its copy is shaped for vector code. */
#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/plan/cost.h"
#include "kernels/compiler/backend/plan/passes.h"

bool estimate_scalar_code(struct kernel *kernel, struct region *region)
{
    if (region->source)
        region->cycles = estimate_tile(kernel, region->source, region->tile, false).cycles;
    else if (region->scalar_reason != SCALAR_UNIFORM)
        region->cycles = ir_instruction_count(region->scalar);
    return false;
}

/* The packed copy has its private memory on the stack. */
static bool fits_stack(const struct ir *ir, LLVMValueRef function)
{
    enum { MOST_STACK_BYTES = 2048 };
    uint64_t bytes = 0;
    FOR_BODY(instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            bytes += ir_bytes(ir, LLVMGetAllocatedType(instruction));
    return bytes <= MOST_STACK_BYTES;
}

/* A kernel that has a packed copy has one region. */
bool choose_packed_copy(struct kernel *kernel)
{
    struct region *region = kernel->plan.regions.items[0];
    LLVMValueRef packed = kernel->packed;
    kernel->packed = NULL;
    if (!packed)
        return false;
    /* Most builtins work on one component at a time. */
    kernel_run(kernel, packed, "slp-vectorizer," COMBINE);
    double cycles = estimate_tile(kernel, flow_build(kernel, packed), region->tile, false).cycles;
    bool is_better = region->source && cycles < region->cycles && fits_stack(&kernel->ir, packed);
    LLVMDeleteFunction(is_better ? region->scalar : packed);
    if (is_better) {
        region->scalar = packed;
        region->cycles = cycles;
    }
    return is_better;
}
