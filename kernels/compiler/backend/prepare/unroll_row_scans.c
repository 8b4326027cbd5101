/* Unrolls loops in which each work-item walks through memory of its own, as in a row of a matrix.
 * The loads of a few rounds then form a record (accesses.h): one short vector load for each lane
 * and a transposition take the place of as many gathers. */
#include "kernels/compiler/backend/analysis/accesses.h"
#include "kernels/compiler/backend/analysis/recurrences.h"

enum { RECORD_BYTES = 16, MOST_UNROLLED_INSTRUCTIONS = 400, LEAST_TRIPS = 16 };

/* The rounds that fill a record of the loop's gathers, or 0 if it has none that walk. */
static unsigned rounds_for_record(const struct shapes *shapes, const struct level *loop)
{
    const struct ir *ir = &shapes->kernel->ir;
    unsigned rounds = 0, instructions = 0;
    FOR_OWN_INSTRUCTIONS(access, loop) {
        instructions++;
        if (!ir_is_plain_access(access))
            continue;
        struct shape address = shape_of(shapes, ir_address(access));
        struct step step = step_of(ir, shapes->flow, loop, ir_address(access));
        if ((address.is_varying || address.stride > RECORD_BYTES) && step.kind == STEP_CONSTANT &&
            step.constant > 0 && step.constant < RECORD_BYTES && !rounds)
            rounds = RECORD_BYTES / step.constant;
    }
    rounds = rounds & (rounds - 1) ? 4 : rounds;
    while (instructions * rounds > MOST_UNROLLED_INSTRUCTIONS)
        rounds /= 2;
    return rounds;
}

bool unroll_walks(struct kernel *kernel, struct flow *flow)
{
    const struct shapes *shapes = shapes_of_sample_tile(kernel, flow);
    bool any = false;
    FOR_EACH(const struct level *, loop, flow->levels) {
        bool is_long = !loop->trips || loop->trips >= LEAST_TRIPS;
        if (!loop_is_innermost(loop) || loop->node->is_divergent || !is_long)
            continue;
        unsigned rounds = rounds_for_record(shapes, loop);
        if (rounds > 1)
            loop_ask_to_unroll(&kernel->ir, loop, rounds);
        any |= rounds > 1;
    }
    if (any)
        kernel_run(kernel, flow->function, UNROLL_AS_ASKED ",simplifycfg");
    return any;
}
