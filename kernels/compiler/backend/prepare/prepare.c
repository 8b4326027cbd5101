/* Copies each region that can be widened, and puts the copy in the form that widening likes best.
 */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/plan/cost.h"
#include "kernels/compiler/ir/bridge.h"

static struct flow *settle(struct kernel *kernel, LLVMValueRef function)
{
    narrow_addresses(kernel, function);
    kernel_run(kernel, function, "early-cse,adce");
    normalize_flow(kernel, function);
    return flow_build(&kernel->arena, function);
}

/* The unsplit copy has its private memory on the stack. */
static bool fits_stack(const struct ir *ir, LLVMValueRef function)
{
    enum { MOST_STACK_BYTES = 2048 };
    uint64_t bytes = 0;
    FOR_BODY(instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            bytes += ir_bytes(ir, LLVMGetAllocatedType(instruction));
    return bytes <= MOST_STACK_BYTES;
}

static void consider_unsplit(struct kernel *kernel, struct region *region)
{
    /* Most builtins work on one component at a time. */
    kernel_run(kernel, kernel->unsplit, "slp-vectorizer," COMBINE);
    normalize_flow(kernel, kernel->unsplit);
    double cycles =
        estimate_tile(kernel, flow_build(&kernel->arena, kernel->unsplit), region->tile).cycles;
    bool is_better = cycles < region->cycles && fits_stack(&kernel->ir, kernel->unsplit);
    LLVMDeleteFunction(is_better ? region->scalar : kernel->unsplit);
    if (is_better) {
        region->scalar = kernel->unsplit;
        region->cycles = cycles;
    }
    kernel->unsplit = NULL;
}

static void prepare(struct kernel *kernel, struct region *region)
{
    LLVMValueRef function = bridge_clone_function(region->scalar, NULL, NULL);
    normalize_flow(kernel, function);
    split_inductions(kernel, function, false);
    struct flow *flow = settle(kernel, function);
    region->cycles = estimate_tile(kernel, flow, region->tile).cycles;
    if (kernel->unsplit)
        consider_unsplit(kernel, region);
    if (!region->yields && flow->levels.count > 1) {
        add_prefetches(kernel, flow);
        if (unroll_walks(kernel, flow) || split_crowded_loops(kernel, function)) {
            normalize_flow(kernel, function);
            flow = settle(kernel, function);
        }
    }
    if (merge_into_words(kernel, flow))
        flow = settle(kernel, function);
    if (find_dot_products(kernel, flow))
        flow = settle(kernel, function);
    region->source = flow;
}

void prepare_regions(struct kernel *kernel)
{
    FOR_EACH(struct region *, region, kernel->regions) {
        region->cycles = region->is_uniform ? 0 : ir_instruction_count(region->scalar);
        bool waits = mark_yields(kernel, region->scalar);
        region->yields = waits && kernel->may_yield;
        kernel->yields |= region->yields;
        /* A lane that waits could keep the one that it waits for from running. */
        if (!kernel->is_reference && !region->is_uniform && (!waits || kernel->uses_sub_groups))
            prepare(kernel, region);
    }
    if (kernel->unsplit)
        LLVMDeleteFunction(kernel->unsplit);
}
