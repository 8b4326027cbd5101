/* Rewrites a loop counter that starts at a different value in each work-item, but takes the same
 * steps in all, as its start plus a uniform counter. It then keeps the shape of its start, also
 * across barriers, and a pointer keeps its object in sight. */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/regions/passes.h"

/* The shapes know nothing of what scalar evolution has computed from their values. */
static bool is_uniform(const struct shapes *shapes, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || map_get(&shapes->values, value))
        return shape_is_uniform(shape_of(shapes, value));
    bool all = !LLVMIsAPHINode(value);
    FOR_OPERANDS(operand, value)
        all = all && is_uniform(shapes, operand);
    return all;
}

static bool split(const struct shapes *shapes, const struct loop *loop, LLVMValueRef phi)
{
    struct kernel *kernel = shapes->kernel;
    struct ir *ir = &kernel->ir;
    LLVMValueRef step = step_of(kernel, loop, phi).kind == STEP_IRREGULAR
                            ? NULL
                            : evolution_make_step(kernel_evolution(kernel, shapes->flow->function),
                                                  loop->node->block, phi, false);
    if (!step || !is_uniform(shapes, step))
        return false;
    LLVMValueRef distance = loop_add_counter(ir, loop, step);
    ir_after(ir, phi);
    LLVMReplaceAllUsesWith(phi, ir_advance(ir, ir_incoming(phi, loop_preheader(loop)), distance));
    return true;
}

bool split_barrier_inductions(struct kernel *kernel)
{
    if (!intrinsic_is_used(kernel->ir.module, INTRINSIC_BARRIER) || !ir_has_loops(kernel->item))
        return false;
    const struct shapes *shapes = shapes_of_group(kernel, flow_build(kernel, kernel->item));
    bool changed = false;
    FOR_EACH(const struct loop *, loop, shapes->flow->loops)
        if (loop_calls(loop, INTRINSIC_BARRIER))
            FOR_PHIS(phi, loop->node->block)
                changed |= !shape_is_uniform(shape_of(shapes, phi)) && split(shapes, loop, phi);
    return kernel_run(kernel, kernel->item, "dce") | changed;
}

/* Inside a region, a counter with an exact stride keeps it by itself. */
bool split_inductions(struct kernel *kernel, const struct flow *flow)
{
    const struct shapes *shapes = shapes_of_sample_tile(kernel, flow, 0);
    bool changed = false;
    FOR_EACH(const struct loop *, loop, flow->loops)
        if (loop->node)
            FOR_PHIS(phi, loop->node->block)
                changed |= shape_of(shapes, phi).is_varying && split(shapes, loop, phi);
    return changed && kernel_run(kernel, flow->function, "dce");
}
