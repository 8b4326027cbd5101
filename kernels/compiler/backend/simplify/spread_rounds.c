/* Programs for CPU devices launch a few groups of one work-item, each with long loops. This deals
 * their rounds to lanes. The group becomes one tile in lockstep, whose first local id is the lane.
 * All else is uniform, and so is done once. */
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/backend/simplify/rounds.h"
#include "kernels/compiler/backend/simplify/updates.h"
#include "kernels/compiler/ir/bridge.h"

/* Updates go lane by lane, so they need other work beside them: so many instructions for each. */
enum { LEAST_TRIPS = 8, LEAST_WORK = 16, WORK_PER_UPDATE = 4 };

struct spread {
    const struct rounds *rounds;
    struct list updates;
};

/* LLVM's own vectorizer takes a loop of one block, unless it must keep a sum in order. */
static bool is_worth_it(const struct kernel *kernel, const struct spread *spread)
{
    const struct loop *loop = spread->rounds->loop;
    bool needs_order = false;
    unsigned work = 0;
    FOR_LOOP_INSTRUCTIONS(instruction, loop)
        work += !LLVMIsAPHINode(instruction) && !LLVMIsAGetElementPtrInst(instruction);
    FOR_EACH(const struct update *, update, spread->updates)
        needs_order |= ir_is_float(LLVMTypeOf(update->phi)) &&
                       !kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH);
    return (loop->nodes.count > 2 || needs_order) &&
           (!spread->updates.count || !loop_is_innermost(loop) ||
            work >= LEAST_WORK + WORK_PER_UPDATE * spread->updates.count);
}

/* Only the variables that are updated may leave the loop. */
static struct spread *spread_of(struct kernel *kernel, const struct loop *loop)
{
    struct spread *spread = ARENA_NEW(&kernel->arena, struct spread, 1);
    struct map results = {0};
    if ((loop->most_trips && loop->most_trips < LEAST_TRIPS) ||
        !rounds_are_independent(kernel, loop))
        return NULL;
    spread->rounds = count_rounds(kernel, loop);
    if (!spread->rounds)
        return NULL;
    FOR_PHIS(phi, loop->node->block) {
        if (map_get(&spread->rounds->steps, phi))
            continue;
        struct update *update = find_update(kernel, loop, phi);
        if (!update)
            return NULL;
        list_append(&kernel->arena, &spread->updates, update);
        map_put(&kernel->arena, &results, ir_incoming(phi, loop_latch(loop)), phi);
    }
    FOR_PHIS(result, loop_exit(loop))
        if (!map_get(&results, LLVMGetOperand(result, 0)))
            return NULL;
    return is_worth_it(kernel, spread) ? spread : NULL;
}

/* LLVM would otherwise compute a later loop's length from the parts of an update. */
static void hide_results(struct kernel *kernel, const struct loop *loop)
{
    FOR_PHIS(result, loop_exit(loop)) {
        ir_after(&kernel->ir, result);
        LLVMValueRef hidden = ir_freeze(&kernel->ir, result);
        LLVMReplaceAllUsesWith(result, hidden);
        LLVMSetOperand(hidden, 0, result);
    }
    kernel_forget_evolution(kernel);
}

static void find_spreads(struct kernel *kernel, const struct loop *outer, struct list *spreads)
{
    FOR_EACH(const struct node *, node, outer->nodes) {
        struct spread *spread = node->loop ? spread_of(kernel, node->loop) : NULL;
        if (spread) {
            list_append(&kernel->arena, spreads, spread);
            hide_results(kernel, node->loop);
        } else if (node->loop) {
            find_spreads(kernel, node->loop, spreads);
        }
    }
}

/* Each lane would have its own private arrays, and repeat any effect but a plain access or an
 * atomic operation. One whose result is used might wait, which lanes cannot. */
static bool can_run_once(LLVMValueRef function)
{
    FOR_BODY(instruction, function)
        if (LLVMIsAAllocaInst(instruction) ||
            (has_special_effect(instruction) &&
             (!LLVMIsAAtomicRMWInst(instruction) || LLVMGetFirstUse(instruction))))
            return false;
    return true;
}

static void spread_loop(struct kernel *kernel, const struct spread *spread)
{
    struct ir *ir = &kernel->ir;
    const struct loop *loop = spread->rounds->loop;
    outline_updates(kernel, loop, spread->updates);
    deal_rounds(ir, spread->rounds, LLVMGetParam(kernel->item, PARAMETER_LOCAL_ID),
                kernel->facts.round_lanes);
    ir_before(ir, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
    intrinsic_call(ir, INTRINSIC_LOCKSTEP, ir->none, 0, NULL, 0);
    ir_before(ir, LLVMGetFirstInstruction(loop_exit(loop)));
    intrinsic_call(ir, INTRINSIC_LOCKSTEP, ir->none, 0, NULL, 0);
}

bool spread_rounds(struct kernel *kernel)
{
    struct facts *facts = &kernel->facts;
    if (facts->scalar_reason != SCALAR_TINY_GROUPS || kernel_group_items(kernel) != 1 ||
        kernel_has_flag(kernel, WEFT_VARIANT_DEBUG) ||
        kernel_choices(kernel) & WEFT_CHOICE_SCALAR || !ir_has_loops(kernel->item) ||
        !can_run_once(kernel->item))
        return false;
    /* Scalar code keeps its vector types, so a copy is searched. */
    LLVMValueRef original = kernel->item;
    bool had_vectors = facts->had_vectors;
    kernel->item = bridge_clone_function(original, NULL, NULL);
    if (scalarize_vectors(kernel))
        kernel_run(kernel, kernel->item, "early-cse," COMBINE ",adce");
    const struct flow *flow = flow_build(kernel, kernel->item);
    struct list spreads = {0};
    find_spreads(kernel, flow->top, &spreads);
    kernel_forget_evolution(kernel);
    LLVMDeleteFunction(spreads.count ? original : kernel->item);
    if (!spreads.count) {
        kernel->item = original;
        facts->had_vectors = had_vectors;
        return false;
    }
    intrinsic_assign(kernel->item, INTRINSIC_ITEM);
    facts->round_lanes = WARP / 2;
    FOR_EACH(const struct spread *, spread, spreads)
        if (!spread->rounds->loop->most_trips || spread->rounds->loop->most_trips > WARP / 2)
            facts->round_lanes = WARP;
    facts->needs_lockstep = true;
    facts->scalar_reason = NOT_SCALAR;
    LLVMReplaceAllUsesWith(LLVMGetParam(kernel->item, PARAMETER_LOCAL_ID),
                           ir_constant(kernel->ir.i32, 0));
    kernel_bound_ids(kernel);
    FOR_EACH(const struct spread *, spread, spreads)
        spread_loop(kernel, spread);
    kernel_run(kernel, kernel->item, "early-cse," COMBINE ",adce,simplifycfg");
    return true;
}
