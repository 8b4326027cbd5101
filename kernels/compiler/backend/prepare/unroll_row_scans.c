/* Unrolls row scans: loops in which each work-item goes through memory of its own, as in a matrix.
 * The loads of a few rounds then form an access group (accesses.h): one short vector load for each
 * lane and a transposition take the place of as many gathers. */
#include "kernels/compiler/backend/analysis/accesses.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/prepare/passes.h"

enum { GROUP_BYTES = 16, MOST_UNROLLED_INSTRUCTIONS = 400, LEAST_TRIPS = 16 };

/* The rounds that make an access group of the loop's gathers, or 0 if none of them scans a row. */
static unsigned rounds_for_access_group(const struct shapes *shapes, const struct loop *loop)
{
    unsigned rounds = 0, instructions = 0;
    FOR_OWN_INSTRUCTIONS(access, loop) {
        instructions++;
        if (!ir_is_plain_access(access))
            continue;
        struct shape address = shape_of(shapes, ir_address(access));
        struct step step = step_of(shapes->kernel, loop, ir_address(access));
        if ((address.is_varying || address.stride > GROUP_BYTES) && step.kind == STEP_CONSTANT &&
            step.constant > 0 && step.constant < GROUP_BYTES && !rounds)
            rounds = GROUP_BYTES / step.constant;
    }
    rounds = rounds & (rounds - 1) ? 4 : rounds;
    while (instructions * rounds > MOST_UNROLLED_INSTRUCTIONS)
        rounds /= 2;
    return rounds;
}

bool unroll_row_scans(struct kernel *kernel, const struct flow *flow)
{
    const struct shapes *shapes = shapes_of_sample_tile(kernel, flow, 0);
    bool any = false;
    FOR_EACH(const struct loop *, loop, flow->loops) {
        bool is_long = !loop->trips || loop->trips >= LEAST_TRIPS;
        if (!loop_is_innermost(loop) || route_of(shapes, loop->node)->is_divergent || !is_long)
            continue;
        unsigned rounds = rounds_for_access_group(shapes, loop);
        if (rounds > 1)
            evolution_ask_to_unroll(kernel_evolution(kernel, flow->function), loop->node->block,
                                    rounds);
        any |= rounds > 1;
    }
    if (any)
        kernel_run(kernel, flow->function, UNROLL_AS_ASKED ",simplifycfg");
    return any;
}
