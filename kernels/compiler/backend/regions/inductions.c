/* Rewrites a loop counter that starts at a different value in each work-item, but takes the same
 * steps in all, as its start plus a uniform counter. It then keeps the shape of its start, also
 * across barriers, and a pointer keeps its object in sight. */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/regions/passes.h"
#include "kernels/compiler/ir/bridge.h"

enum { MOST_STEPS = 8 };

/* The operand of an update that leads back to the counter, or -1 unless the others are uniform. */
static int carried_operand(const struct shapes *shapes, LLVMValueRef update)
{
    LLVMOpcode opcode = ir_opcode(update);
    struct bridge_offset offset;
    if (opcode != LLVMAdd && opcode != LLVMSub &&
        !(opcode == LLVMGetElementPtr &&
          bridge_offset_of(shapes->kernel->ir.layout, update, &offset)))
        return -1;
    int carried =
        opcode == LLVMAdd && shape_is_uniform(shape_of(shapes, LLVMGetOperand(update, 0)));
    for (int i = 0; i < LLVMGetNumOperands(update); i++)
        if (i != carried && !shape_is_uniform(shape_of(shapes, LLVMGetOperand(update, i))))
            return -1;
    return carried;
}

static LLVMValueRef add_step(struct ir *ir, LLVMValueRef sum, LLVMValueRef update, int carried)
{
    struct bridge_offset offset;
    if (!bridge_offset_of(ir->layout, update, &offset))
        return ir_binary(ir, ir_opcode(update), sum, LLVMGetOperand(update, 1 - carried));
    return ir_add_offset_of(ir, sum, update);
}

static bool split(const struct shapes *shapes, LLVMValueRef phi, LLVMBasicBlockRef latch)
{
    struct ir *ir = &shapes->kernel->ir;
    LLVMValueRef updates[MOST_STEPS];
    int carried[MOST_STEPS];
    unsigned count = 0;
    for (LLVMValueRef value = ir_incoming(phi, latch); value != phi; count++) {
        int operand = carried_operand(shapes, value);
        if (count == MOST_STEPS || operand < 0)
            return false;
        carried[count] = operand;
        updates[count] = value;
        value = LLVMGetOperand(value, carried[count]);
    }

    bool is_pointer = ir_is_kind(LLVMTypeOf(phi), LLVMPointerTypeKind);
    ir_before(ir, phi);
    LLVMValueRef distance = LLVMBuildPhi(ir->builder, is_pointer ? ir->i64 : LLVMTypeOf(phi), "");
    ir_before(ir, LLVMGetBasicBlockTerminator(latch));
    LLVMValueRef next = distance;
    for (unsigned i = 0; i < count; i++)
        next = add_step(ir, next, updates[i], carried[i]);
    LLVMBasicBlockRef preheader = LLVMGetIncomingBlock(phi, LLVMGetIncomingBlock(phi, 0) == latch);
    LLVMAddIncoming(distance, (LLVMValueRef[]){LLVMConstNull(LLVMTypeOf(distance)), next},
                    IR_ARRAY(LLVMBasicBlockRef, preheader, latch));

    LLVMValueRef start = ir_incoming(phi, preheader);
    ir_after(ir, phi);
    LLVMReplaceAllUsesWith(phi, is_pointer ? ir_offset(ir, start, distance)
                                           : ir_binary(ir, LLVMAdd, start, distance));
    return true;
}

static bool split_in(struct kernel *kernel, const struct flow *flow, bool only_around_barriers)
{
    const struct shapes *shapes = shapes_of_group(kernel, flow);
    bool changed = false;
    FOR_EACH(const struct loop *, loop, flow->loops) {
        if (!loop->node || (only_around_barriers && !loop_has_barrier(loop)))
            continue;
        FOR_PHIS(phi, loop->node->block)
            changed |=
                !shape_is_uniform(shape_of(shapes, phi)) && split(shapes, phi, loop_latch(loop));
    }
    /* The old counters are unused. They go last, since the shapes still speak of them. */
    FOR_EACH(struct loop *, loop, shapes->flow->loops)
        if (loop->node)
            FOR_PHIS(phi, loop->node->block)
                if (!LLVMGetFirstUse(phi))
                    LLVMInstructionEraseFromParent(phi);
    return changed;
}

bool split_barrier_inductions(struct kernel *kernel)
{
    return intrinsic_is_used(kernel->ir.module, INTRINSIC_BARRIER) && ir_has_loops(kernel->item) &&
           split_in(kernel, flow_build(kernel, kernel->item), true);
}

bool split_inductions(struct kernel *kernel, const struct flow *flow)
{
    return flow->loops.count > 1 && split_in(kernel, flow, false);
}
