/* Marks where a work-item lets the others of its group run, and when its turn comes again: those
 * with the lowest turn go first (widen/yield.c).
 *
 * One that may be waiting takes the last turn. Its region stays scalar, since a lane that waits
 * could keep the one that it waits for from running. Sub-groups promise no progress among their own
 * lanes, and so are widened all the same.
 *
 * Where a region cannot run a warp as one tile, turns keep it in lockstep. They rise in the order
 * of execution, with one at each mark and at the end of each loop around a mark, so work-items
 * reconverge at the minimum program counter. */
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/spin_loops.h"
#include "kernels/compiler/backend/regions/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <llvm-c/DebugInfo.h>

enum { NO_TURN = 0, LAST_TURN = INT32_MAX };
/* Most loops that may wait, such as a probe of a hash table, end long before. */
enum { ROUNDS_PER_YIELD = 64 };
/* For so many rounds, those that have left a loop in lockstep wait for the rest. Nobody yields with
 * a lock in hand, so a long wait for one is for another group. */
enum { PATIENT_ROUNDS = 1 << 10, PATIENT_LOCK_ROUNDS = 1 << 20 };

static bool is_among(const struct list *list, const void *wanted)
{
    return list_index(*list, wanted) < list->count;
}

/* A read of one address, round after round, by a loop that stores nothing there. */
static LLVMValueRef watched_read(struct ir *ir, const struct loop *loop)
{
    LLVMValueRef read = NULL;
    FOR_OWN_INSTRUCTIONS(access, loop)
        if (ir_is_synchronizing_read(access) && !loop_contains(loop, ir_address(access)))
            read = access;
    FOR_OWN_INSTRUCTIONS(store, loop)
        if (read && LLVMIsAStoreInst(store) && same_alias_tags(ir, store, read))
            return NULL;
    return read;
}

/* Volatile stores to local memory have become plain. */
static bool may_release(struct ir *ir, LLVMValueRef write, LLVMValueRef read)
{
    return ir_address_operand(write) >= 0 && !LLVMIsALoadInst(write) &&
           same_alias_tags(ir, write, read) &&
           (!ir_is_plain_access(write) || ir_address(write) == ir_address(read) ||
            ir_space(ir_address(read)) == SPACE_LOCAL);
}

/* From a wait up to a write that may end another's, a work-item is taken to run alone. If it
 * yielded there, all others would spin in vain. Returns whether the loop takes a lock. */
static bool unmark_critical_section(struct kernel *kernel, const struct list *waits,
                                    const struct loop *wait)
{
    LLVMValueRef read = watched_read(&kernel->ir, wait);
    struct list marks = {0};
    bool is_released = false;
    FOR_EACH(const struct node *, node, wait->flow->blocks) {
        if (!read || !node_dominates(wait->node, node) || node->parent == wait)
            continue;
        FOR_INSTRUCTIONS(instruction, node->block)
            if (intrinsic_is(instruction, INTRINSIC_LOCKSTEP) &&
                (node->parent == wait->node->parent || !is_among(waits, node->parent))) {
                list_append(&kernel->arena, &marks, instruction);
            } else if (may_release(&kernel->ir, instruction, read)) {
                while (marks.count)
                    LLVMInstructionEraseFromParent(marks.items[--marks.count]);
                is_released = true;
            }
    }
    return is_released && !LLVMIsALoadInst(read) && ir_space(ir_address(read)) != SPACE_LOCAL;
}

/* An atomic update gives each work-item its own result, so a loop that this ends is not a warp's
 * common work. It may hold a critical section too. */
static void unmark_lone_loops(struct kernel *kernel, const struct flow *flow)
{
    struct list reads = synchronizing_reads(kernel, flow->function), updates = {0};
    FOR_EACH(LLVMValueRef, read, reads)
        if (!LLVMIsALoadInst(read) && !kernel->facts.uses_sub_groups)
            list_append(&kernel->arena, &updates, read);
    struct list loops = loops_ended_by(kernel, flow, updates);
    FOR_EACH(const struct loop *, loop, loops)
        FOR_LOOP_INSTRUCTIONS(mark, loop)
            if (intrinsic_is(mark, INTRINSIC_LOCKSTEP))
                LLVMInstructionEraseFromParent(mark);
}

/* Others use the debugger's slots meanwhile, so the work-item fills them again. */
static void add_yield(struct ir *ir, LLVMValueRef turn)
{
    LLVMValueRef yield = intrinsic_call(ir, INTRINSIC_YIELD, ir->none, 1, VALUES(turn));
    LLVMValueRef function = LLVMGetBasicBlockParent(ir_here(ir));
    FOR_INSTRUCTIONS(call, LLVMGetEntryBasicBlock(function)) {
        if (call == yield)
            break;
        if (intrinsic_is(call, INTRINSIC_MARK))
            LLVMInstructionSetDebugLoc(ir_copy(ir, call, NULL), LLVMInstructionGetDebugLoc(call));
    }
}

/* The turn for the end of a round of a loop that may wait. `turn` is the loop's own, if it has one.
 */
static LLVMValueRef turn_of_wait(struct ir *ir, const struct loop *loop, unsigned turn,
                                 unsigned patience)
{
    LLVMValueRef zero = ir_constant(ir->i32, 0);
    LLVMValueRef before =
        ir_phi(ir, loop->node->block, zero, loop_preheader(loop), zero, ir_here(ir));
    LLVMValueRef rounds = ir_binary_constant(ir, LLVMAdd, before, 1);
    LLVMSetOperand(before, 1, rounds);
    LLVMValueRef is_due = ir_compare_constant(ir, LLVMIntUGE, rounds, patience);
    if (!turn)
        is_due = ir_both(ir, is_due,
                         LLVMBuildIsNull(ir->builder,
                                         ir_binary_constant(ir, LLVMURem, rounds, ROUNDS_PER_YIELD),
                                         ""));
    return ir_select(ir, is_due, ir_constant(ir->i32, LAST_TURN), ir_constant(ir->i32, turn));
}

static void add_yields(struct kernel *kernel, const struct flow *flow, const struct list *waits,
                       bool is_in_lockstep)
{
    struct ir *ir = &kernel->ir;
    struct list locks = {0};
    if (is_in_lockstep)
        unmark_lone_loops(kernel, flow);
    FOR_EACH(struct loop *, wait, *waits)
        if (is_in_lockstep && unmark_critical_section(kernel, waits, wait))
            list_append(&kernel->arena, &locks, wait);
    unsigned count = 0;
    FOR_EACH(const struct node *, node, flow->blocks) {
        FOR_INSTRUCTIONS(mark, node->block)
            if (intrinsic_is(mark, INTRINSIC_LOCKSTEP)) {
                ir_before(ir, mark);
                add_yield(ir, ir_constant(ir->i32, ++count));
            }
        const struct loop *loop = node->parent;
        if (!loop->node || node->block != loop_latch(loop))
            continue;
        unsigned turn = loop_calls(loop, INTRINSIC_LOCKSTEP) ? ++count : NO_TURN;
        if (!turn && !is_among(waits, loop))
            continue;
        unsigned patience = turn ? PATIENT_ROUNDS : is_among(&locks, loop) * PATIENT_LOCK_ROUNDS;
        ir_before(ir, bridge_split_edge(node->block, loop->node->block));
        add_yield(ir, is_among(waits, loop) ? turn_of_wait(ir, loop, turn, patience)
                                            : ir_constant(ir->i32, turn));
    }
}

bool mark_yields(struct kernel *kernel, struct region *region)
{
    bool is_in_lockstep = region->is_in_lockstep;
    bool needs_turns = is_in_lockstep && region->scalar_reason;
    if (region->scalar_reason == SCALAR_UNIFORM ||
        (!needs_turns && !synchronizing_reads(kernel, region->scalar).count))
        return false;
    const struct flow *flow = flow_build(kernel, region->scalar);
    struct list waits = spin_loops(kernel, flow);
    if (!needs_turns && !waits.count)
        return false;
    if (!kernel->facts.uses_sub_groups && !region->scalar_reason)
        region->scalar_reason = SCALAR_MAY_WAIT;
    region->is_in_lockstep = false;
    region->yields = kernel->facts.may_yield;
    kernel->facts.yields |= region->yields;
    if (region->yields)
        add_yields(kernel, flow, &waits, is_in_lockstep);
    return true;
}
