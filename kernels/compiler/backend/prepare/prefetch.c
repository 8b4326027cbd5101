/* Prefetches for loops that go down columns or stride by the size of the range. A tile takes a
 * few cache lines and then jumps, which the CPU's own prefetchers do not follow from one page to
 * the next. */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/prepare/passes.h"
#include "kernels/compiler/ir/bridge.h"

enum { ROUNDS_AHEAD = 6, LEAST_TRIPS = 32, LEAST_CONSTANT_STEP = 4096 };

/* What a value whose step is regular will be some rounds later. */
static LLVMValueRef ahead(struct kernel *kernel, const struct flow *flow, const struct loop *loop,
                          LLVMValueRef value)
{
    struct ir *ir = &kernel->ir;
    if (!loop_contains(flow, loop, value))
        return value;
    LLVMValueRef increment = counter_increment(flow, loop, value);
    if (increment)
        return ir_binary(ir, LLVMAdd, value,
                         ir_binary_constant(ir, LLVMMul, increment, ROUNDS_AHEAD));
    LLVMValueRef *operands = ARENA_NEW(&kernel->arena, LLVMValueRef, ir_operand_count(value));
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        operands[i] = ahead(kernel, flow, loop, LLVMGetOperand(value, i));
    if (ir_opcode(value) == LLVMOr)
        return ir_binary(ir, LLVMAdd, operands[0], operands[1]);
    LLVMValueRef copy = ir_copy(ir, value, operands);
    bridge_drop_poison_flags(copy);
    return copy;
}

static bool may_go_far(const struct shapes *shapes, const struct loop *loop)
{
    if (loop->depth == 1 && route_of(shapes, loop->node)->is_divergent)
        return true;
    return loop_is_innermost(loop) && (!loop->trips || loop->trips >= LEAST_TRIPS);
}

bool add_prefetches(struct kernel *kernel, const struct flow *flow)
{
    const struct shapes *shapes = shapes_of_group(kernel, flow);
    bool changed = false;
    struct ir *ir = &kernel->ir;
    FOR_EACH(const struct loop *, loop, flow->loops) {
        if (!may_go_far(shapes, loop))
            continue;
        FOR_OWN_INSTRUCTIONS(access, loop) {
            if (!ir_is_plain_access(access) || ir_space(ir_address(access)) != SPACE_GLOBAL)
                continue;
            struct step step = step_of(ir, flow, loop, ir_address(access));
            if (step.kind == STEP_IRREGULAR ||
                (step.kind == STEP_CONSTANT && step.constant < LEAST_CONSTANT_STEP))
                continue;
            ir_before(ir, access);
            LLVMValueRef address = ahead(kernel, flow, loop, ir_address(access));
            LLVMValueRef read = ir_constant(ir->i32, 0), keep = ir_constant(ir->i32, 3);
            ir_operation(ir, "llvm.prefetch", VALUES(address, read, keep, ir_constant(ir->i32, 1)));
            changed = true;
        }
    }
    return changed;
}
