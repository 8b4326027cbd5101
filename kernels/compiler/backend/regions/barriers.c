/* Makes the item function return at each barrier, and resume there when it is called again. */
#include "kernels/compiler/backend/regions/barriers.h"

#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/spin_loops.h"
#include "kernels/compiler/backend/explain/notes.h"
#include "kernels/compiler/backend/explain/report.h"
#include "kernels/compiler/backend/regions/passes.h"
#include "kernels/compiler/ir/bridge.h"

/* The specification lets no work-item return while others go on to a barrier. But programs that
 * were written for GPUs do, and such a work-item must not be resumed. */
static void skip_finished_items(struct cutter *cutter)
{
    struct kernel *kernel = cutter->kernel;
    struct ir *ir = &kernel->ir;
    const struct slot *alive = slot_create(kernel, ir->i32, false);
    FOR_BODY(instruction, kernel->item)
        if (LLVMIsAReturnInst(instruction)) {
            ir_before(ir, instruction);
            slot_save(kernel, alive, ir_constant(ir->i32, 0));
        }
    FOR_EACH(struct barrier *, barrier, cutter->barriers) {
        ir_before(ir, LLVMGetBasicBlockTerminator(barrier->before));
        slot_save(kernel, alive, ir_constant(ir->i32, 1));
        LLVMBasicBlockRef check = ir_new_block(ir, "check"),
                          finished = ir_new_block(ir, "finished");
        ir_at_end(ir, check);
        LLVMValueRef is_alive =
            ir_compare_constant(ir, LLVMIntNE, slot_load(kernel, alive, ir->i32), 0);
        ir_mark(ir, LLVMBuildCondBr(ir->builder, is_alive, barrier->after, finished),
                AGREED_METADATA);
        ir_at_end(ir, finished);
        LLVMBuildRetVoid(ir->builder);
        barrier->after = check;
    }
}

static void return_and_resume(struct cutter *cutter, LLVMBasicBlockRef start)
{
    struct kernel *kernel = cutter->kernel;
    struct ir *ir = &kernel->ir;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(kernel->item);
    ir_reopen(ir, entry);
    LLVMValueRef dispatch = LLVMBuildSwitch(ir->builder, kernel_parameter(kernel, PARAMETER_RESUME),
                                            start, cutter->barriers.count);
    FOR_EACH(struct barrier *, barrier, cutter->barriers) {
        LLVMValueRef number = ir_constant(ir->i32, barrier->number);
        LLVMAddCase(dispatch, number, barrier->after);
        ir_reopen(ir, barrier->before);
        LLVMBuildStore(ir->builder, number, kernel_parameter(kernel, PARAMETER_STATE_OUT));
        LLVMBuildRetVoid(ir->builder);
    }
}

static void split_at(struct cutter *cutter, LLVMValueRef call)
{
    struct arena *arena = &cutter->kernel->arena;
    struct barrier *barrier = ARENA_NEW(arena, struct barrier, 1);
    barrier->number = cutter->barriers.count + 1;
    barrier->before = LLVMGetInstructionParent(call);
    barrier->resumed = call;
    note_barrier(cutter->kernel, call, barrier->number);
    barrier->after = bridge_split_block(call);
    list_append(arena, &cutter->barriers, barrier);
    map_put(arena, &cutter->barrier_before, barrier->after, barrier);
}

static struct list find_barriers(struct kernel *kernel)
{
    struct list calls = {0};
    FOR_BODY(instruction, kernel->item)
        if (intrinsic_is(instruction, INTRINSIC_BARRIER))
            list_append(&kernel->arena, &calls, instruction);
    return calls;
}

/* Whether work-items may go round a loop without this barrier, and so reach it in different rounds.
 */
static bool may_be_bypassed(const struct shapes *shapes, const struct node *node)
{
    for (; node->parent->node; node = node->parent->node)
        if ((route_of(shapes, node)->skip && !node_is_end(route_of(shapes, node)->skip)) ||
            (node->parent->depth > 1 && route_of(shapes, node->parent->node)->is_divergent))
            return true;
    return false;
}

/* Shapes assume that work-items run in lockstep. NULL where they may not be at a barrier. */
static const struct shapes *shapes_at_barriers(struct kernel *kernel, const struct flow *flow,
                                               const struct list *calls)
{
    if (kernel->facts.scalar_reason)
        return NULL;
    const struct shapes *shapes = shapes_of_group(kernel, flow);
    if (spin_loops(kernel, shapes->flow).count)
        return NULL;
    FOR_EACH(LLVMValueRef, call, *calls)
        if (may_be_bypassed(shapes, flow_node(shapes->flow, call)))
            return NULL;
    return shapes;
}

/* The region after a loop's last barrier would hold both the start of the next round and what
 * follows the loop. Apart, the first may need no private memory, and so be free to take its lanes
 * along either dimension. */
bool close_barrier_loops(struct kernel *kernel)
{
    if (!intrinsic_is_used(kernel->ir.module, INTRINSIC_BARRIER) ||
        kernel_item_count(kernel, 1) < 2 || kernel_needs_lanes(kernel) ||
        kernel_has_flag(kernel, WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG))
        return false;
    const struct flow *flow = flow_build(kernel, kernel->item);
    struct list calls = find_barriers(kernel);
    const struct shapes *shapes = shapes_at_barriers(kernel, flow, &calls);
    bool changed = false;
    FOR_EACH(const struct node *, node, flow->top->nodes) {
        if (!shapes || !node->loop || !loop_calls(node->loop, INTRINSIC_BARRIER) ||
            node->edges.count != 1 || !node_has_all_lanes(shapes, node))
            continue;
        LLVMValueRef first = LLVMGetFirstInstruction(loop_exit(node->loop));
        if (!LLVMIsAPHINode(first))
            continue;
        ir_after(&kernel->ir, first);
        ir_copy(&kernel->ir, calls.items[0], NULL);
        changed = true;
    }
    return changed;
}

bool cut_at_barriers(struct kernel *kernel)
{
    if (!intrinsic_is_used(kernel->ir.module, INTRINSIC_BARRIER))
        return false;
    struct cutter cutter = {.kernel = kernel};
    const struct flow *flow = flow_build(kernel, kernel->item);
    struct list calls = find_barriers(kernel);
    cutter.shapes = shapes_at_barriers(kernel, flow, &calls);
    bool all_arrive = cutter.shapes;
    FOR_EACH(LLVMValueRef, call, calls)
        all_arrive =
            all_arrive && node_has_all_lanes(cutter.shapes, flow_node(cutter.shapes->flow, call));

    LLVMBasicBlockRef start = bridge_split_block(ir_first(kernel->item));
    FOR_EACH(LLVMValueRef, call, calls)
        split_at(&cutter, call);
    kernel->facts.barrier_count = calls.count;
    kernel->memory.state_bytes = sizeof(uint32_t);
    carry_values(&cutter);
    report_barriers(kernel);
    FOR_EACH(LLVMValueRef, call, calls)
        LLVMInstructionEraseFromParent(call);
    if (!all_arrive)
        skip_finished_items(&cutter);
    return_and_resume(&cutter, start);
    return true;
}
