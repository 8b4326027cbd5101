/* Prefetches for loops that go down columns or stride by the size of the range. A tile takes a
 * few cache lines and then jumps, which the CPU's own prefetchers do not follow from one page to
 * the next. */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/prepare/passes.h"

#include <stdlib.h>

enum { ROUNDS_AHEAD = 6, LEAST_TRIPS = 32, LEAST_CONSTANT_STEP = 4096, NEAR_BYTES = 32 };

static bool may_go_far(const struct shapes *shapes, const struct loop *loop)
{
    if (loop->depth == 1 && route_of(shapes, loop->node)->is_divergent)
        return true;
    return loop_is_innermost(loop) && (!loop->trips || loop->trips >= LEAST_TRIPS);
}

/* Whether an access lies so near to an earlier one that a prefetch serves both. */
static bool is_covered(struct kernel *kernel, struct list earlier, LLVMValueRef access)
{
    struct place place = place_of(kernel, access);
    FOR_EACH(LLVMValueRef, other, earlier) {
        struct place there = place_of(kernel, other);
        if (places_are_related(place, there) && llabs(place.constant - there.constant) < NEAR_BYTES)
            return true;
    }
    return false;
}

/* The first barrier after an access, if a store to local memory comes between; or NULL. */
static LLVMValueRef end_of_copy(const struct loop *loop, LLVMValueRef access)
{
    bool is_past = false, copies = false;
    FOR_OWN_INSTRUCTIONS(other, loop) {
        is_past |= other == access;
        copies |= is_past && LLVMIsAStoreInst(other) && ir_space(ir_address(other)) == SPACE_LOCAL;
        if (is_past && intrinsic_is(other, INTRINSIC_BARRIER))
            return copies ? other : NULL;
    }
    return NULL;
}

/* Where an access in a loop with barriers is prefetched, or NULL. A region that copies to local
 * memory has nothing to do while it waits for the caches, so its prefetches go past the barrier,
 * among the arithmetic. Many loads that stand among arithmetic already overlap with it and with
 * each other. */
static LLVMValueRef place_for_prefetch(const struct loop *loop, LLVMValueRef access, unsigned count)
{
    enum { MOST_AMONG_ARITHMETIC = 8 };
    LLVMValueRef barrier = end_of_copy(loop, access);
    if (!barrier)
        return count <= MOST_AMONG_ARITHMETIC ? access : NULL;
    return node_dominates(flow_node(loop->flow, access), flow_node(loop->flow, barrier))
               ? LLVMGetNextInstruction(barrier)
               : access;
}

static struct list find_far_accesses(struct kernel *kernel, const struct loop *loop)
{
    struct list accesses = {0};
    FOR_OWN_INSTRUCTIONS(access, loop) {
        if (!ir_is_plain_access(access) || ir_space(ir_address(access)) != SPACE_GLOBAL)
            continue;
        struct step step = step_of(kernel, loop, ir_address(access));
        if (step.kind != STEP_IRREGULAR &&
            (step.kind != STEP_CONSTANT || step.constant >= LEAST_CONSTANT_STEP) &&
            !is_covered(kernel, accesses, access))
            list_append(&kernel->arena, &accesses, access);
    }
    return accesses;
}

static bool prefetch_in(struct kernel *kernel, const struct loop *loop, bool has_barriers)
{
    /* A whole group makes each round of a loop with barriers. So one round is far enough ahead, and
     * its data would crowd the first-level cache. */
    unsigned rounds_ahead = has_barriers ? 1 : ROUNDS_AHEAD, level = has_barriers ? 2 : 1;
    struct ir *ir = &kernel->ir;
    struct list accesses = find_far_accesses(kernel, loop);
    bool changed = false;
    FOR_EACH(LLVMValueRef, access, accesses) {
        LLVMValueRef place =
            has_barriers ? place_for_prefetch(loop, access, accesses.count) : access;
        LLVMValueRef bytes =
            !place ? NULL
                   : evolution_make_step(kernel_evolution(kernel, loop->flow->function),
                                         loop->node->block, ir_address(access), true);
        if (!bytes)
            continue;
        ir_before(ir, place);
        LLVMValueRef address =
            ir_offset(ir, ir_address(access), ir_binary_constant(ir, LLVMMul, bytes, rounds_ahead));
        ir_prefetch(ir, address, level);
        changed = true;
    }
    return changed;
}

bool add_prefetches(struct kernel *kernel, const struct flow *flow)
{
    const struct shapes *shapes = shapes_of_group(kernel, flow);
    bool changed = false;
    FOR_EACH(const struct loop *, loop, flow->loops)
        changed |= may_go_far(shapes, loop) && prefetch_in(kernel, loop, false);
    return changed;
}

bool prefetch_across_barriers(struct kernel *kernel)
{
    if (!intrinsic_is_used(kernel->ir.module, INTRINSIC_BARRIER) || !ir_has_loops(kernel->item))
        return false;
    const struct flow *flow = flow_build(kernel, kernel->item);
    bool changed = false;
    FOR_EACH(const struct loop *, loop, flow->loops)
        changed |= loop_calls(loop, INTRINSIC_BARRIER) && prefetch_in(kernel, loop, true);
    return changed;
}
