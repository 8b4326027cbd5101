/* Marks where a work-item that may be waiting lets the others of its group run: see widen/yield.c.
 * Its region stays scalar, since a lane that waits could keep the one that it waits for from
 * running. Sub-groups promise no progress among their own lanes, and so are widened all the same.
 */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/spin_loops.h"
#include "kernels/compiler/backend/regions/passes.h"
#include "kernels/compiler/ir/bridge.h"

static bool mark(struct kernel *kernel, struct region *region)
{
    if (!synchronizing_reads(kernel, region->scalar).count)
        return false;
    struct list loops = spin_loops(kernel, flow_build(kernel, region->scalar));
    if (loops.count && !kernel->facts.uses_sub_groups && !region->scalar_reason)
        region->scalar_reason = SCALAR_MAY_WAIT;
    region->yields = loops.count && kernel->facts.may_yield;
    region->is_in_lockstep &= !loops.count;
    kernel->facts.yields |= region->yields;
    FOR_EACH(const struct loop *, loop, loops)
        if (region->yields) {
            ir_before(&kernel->ir, bridge_split_edge(loop_latch(loop), loop->node->block));
            intrinsic_call(&kernel->ir, INTRINSIC_YIELD, kernel->ir.none, 0, NULL, 0);
        }
    return loops.count;
}

bool mark_yields(struct kernel *kernel)
{
    bool changed = false;
    FOR_EACH(struct region *, region, kernel->plan.regions)
        changed |= mark(kernel, region);
    return changed;
}
