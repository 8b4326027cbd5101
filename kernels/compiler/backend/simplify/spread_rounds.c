/* Programs for CPU devices launch a few groups of one work-item, each with a long loop. This deals
 * the independent rounds of such a loop to lanes: outer-loop vectorization, as in Nuzman and Zaks,
 * PACT 2008. The group becomes one tile in lockstep, whose first local id is the lane. All else is
 * uniform, and so is done once. */
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <stdlib.h>

enum { LEAST_TRIPS = 8, MOST_STEP_BYTES = 1 << 24 };

/* A loop, and what its preheader computes about it. */
struct spread {
    const struct loop *loop;
    LLVMValueRef repeats;
    struct map steps; /* of its phis */
};

struct store_in_loop {
    struct kernel *kernel;
    const struct flow *flow;
    const struct loop *loop;
    LLVMValueRef store;
};

/* Whether an access may touch, in another round, what the store writes. Both must lie within one
 * step of the store's address. */
static bool meets_store(const void *context, LLVMValueRef access)
{
    const struct store_in_loop *in = context;
    const struct ir *ir = &in->kernel->ir;
    if (!ir_is_plain_access(access) || !may_alias(ir, in->store, access))
        return false;
    struct step step = step_of(in->kernel, in->flow, in->loop, ir_address(in->store));
    struct place written = place_of(in->kernel, in->flow, in->store);
    struct place touched = place_of(in->kernel, in->flow, access);
    int64_t distance = touched.constant - written.constant, room = llabs(step.constant);
    return step.kind != STEP_CONSTANT || room > MOST_STEP_BYTES ||
           !places_are_related(written, touched) ||
           distance + (int64_t)ir_bytes(ir, ir_access_type(access)) > room ||
           (int64_t)ir_bytes(ir, ir_access_type(in->store)) - distance > room;
}

static bool carries_dependence(const void *context, LLVMValueRef store)
{
    struct store_in_loop in = *(const struct store_in_loop *)context;
    in.store = store;
    return LLVMIsAStoreInst(store) && loop_has(in.loop, meets_store, &in);
}

/* LLVM's own vectorizer takes a loop of one block. No value may leave the loop. */
static bool has_suitable_form(const struct loop *loop)
{
    const struct edge *exit = loop->node->edges.count == 1 ? loop->node->edges.items[0] : NULL;
    return exit && exit->from == loop_latch(loop) && loop->nodes.count > 2 &&
           !LLVMIsAPHINode(LLVMGetFirstInstruction(exit->to)) &&
           (!loop->most_trips || loop->most_trips >= LEAST_TRIPS);
}

static void find_spreads(struct kernel *kernel, const struct flow *flow, const struct loop *outer,
                         struct list *spreads)
{
    struct evolution *evolution = kernel_evolution(kernel, flow->function);
    FOR_EACH(const struct node *, node, outer->nodes) {
        if (!node->loop)
            continue;
        struct spread *spread = ARENA_NEW(&kernel->arena, struct spread, 1);
        spread->loop = node->loop;
        bool is_free = has_suitable_form(node->loop) &&
                       !loop_has(node->loop, carries_dependence,
                                 &(struct store_in_loop){kernel, flow, node->loop, NULL}) &&
                       (spread->repeats = evolution_make_repeats(evolution, node->block));
        FOR_PHIS(phi, node->block) {
            is_free = is_free && step_of(kernel, flow, node->loop, phi).kind != STEP_IRREGULAR;
            LLVMValueRef step =
                is_free ? evolution_make_step(evolution, node->block, phi, false) : NULL;
            map_put(&kernel->arena, &spread->steps, phi, step);
            is_free = step;
        }
        if (is_free && ir_bits(&kernel->ir, LLVMTypeOf(spread->repeats)) >= 8)
            list_append(&kernel->arena, spreads, spread);
        else
            find_spreads(kernel, flow, node->loop, spreads);
    }
}

static LLVMValueRef advanced(struct ir *ir, LLVMValueRef value, LLVMValueRef step,
                             LLVMValueRef rounds)
{
    LLVMValueRef distance = ir_binary(ir, LLVMMul, step, ir_resize(ir, rounds, LLVMTypeOf(step)));
    return ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind)
               ? ir_offset(ir, value, distance)
               : ir_binary(ir, LLVMAdd, value, distance);
}

/* The header's phis now step from one batch of rounds to the next, and the lanes past the last
 * round skip the body. */
static void deal_rounds(struct kernel *kernel, const struct spread *spread)
{
    struct ir *ir = &kernel->ir;
    const struct edge *exit = spread->loop->node->edges.items[0];
    LLVMBasicBlockRef header = spread->loop->node->block, before = loop_preheader(spread->loop);
    LLVMValueRef first = LLVMGetFirstInstruction(header);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(exit->from);
    LLVMBasicBlockRef body = bridge_split_block(first), latch = bridge_split_block(branch);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));

    LLVMValueRef lane = LLVMGetParam(kernel->item, PARAMETER_LOCAL_ID);
    LLVMValueRef lanes = ir_constant(LLVMTypeOf(spread->repeats), kernel->facts.round_lanes);
    ir_before(ir, LLVMGetFirstInstruction(header));
    LLVMValueRef left = LLVMBuildPhi(ir->builder, LLVMTypeOf(lanes), "");
    FOR_PHIS(phi, header) {
        LLVMValueRef step = map_get(&spread->steps, phi);
        if (!step)
            continue;
        ir_at_end(ir, header);
        LLVMValueRef own = advanced(ir, phi, step, lane);
        LLVMReplaceAllUsesWith(phi, own);
        LLVMSetOperand(own, 0, phi);
        ir_before(ir, branch);
        LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 1) == latch, advanced(ir, phi, step, lanes));
    }
    ir_at_end(ir, header);
    LLVMBuildCondBr(ir->builder,
                    ir_compare(ir, LLVMIntULE, ir_resize(ir, lane, LLVMTypeOf(left)), left), body,
                    latch);
    ir_before(ir, branch);
    LLVMAddIncoming(left, (LLVMValueRef[]){spread->repeats, ir_binary(ir, LLVMSub, left, lanes)},
                    IR_ARRAY(LLVMBasicBlockRef, before, latch));
    bool repeats_if_true = LLVMGetSuccessor(branch, 0) == header;
    LLVMSetCondition(branch,
                     ir_compare(ir, repeats_if_true ? LLVMIntUGE : LLVMIntULT, left, lanes));

    LLVMValueRef borders[] = {LLVMGetBasicBlockTerminator(before),
                              LLVMGetFirstInstruction(exit->to)};
    for (size_t i = 0; i < COUNT_OF(borders); i++) {
        ir_before(ir, borders[i]);
        intrinsic_call(ir, INTRINSIC_LOCKSTEP, ir->none, 0, NULL, 0);
    }
}

/* Each lane would repeat any other effect, and have its own private arrays. */
static bool has_only_plain_effects(LLVMValueRef function)
{
    FOR_BODY(instruction, function)
        if (LLVMIsAAllocaInst(instruction) ||
            ((bridge_reads_memory(instruction) || bridge_writes_memory(instruction)) &&
             !ir_is_plain_access(instruction) && !ir_calls(instruction, "llvm.assume") &&
             !ir_calls(instruction, "llvm.experimental.noalias")))
            return false;
    return true;
}

bool spread_rounds(struct kernel *kernel)
{
    struct facts *facts = &kernel->facts;
    if (facts->scalar_reason != SCALAR_TINY_GROUPS || kernel_group_items(kernel) != 1 ||
        kernel_has_flag(kernel, WEFT_VARIANT_DEBUG) || !ir_has_loops(kernel->item) ||
        !has_only_plain_effects(kernel->item))
        return false;
    const struct flow *flow = flow_build(kernel, kernel->item);
    struct list spreads = {0};
    find_spreads(kernel, flow, flow->top, &spreads);
    if (!spreads.count || kernel_choices(kernel) & WEFT_CHOICE_SCALAR) {
        kernel_run(kernel, kernel->item, "adce,simplifycfg");
        return false;
    }
    facts->round_lanes = WARP / 2;
    FOR_EACH(const struct spread *, spread, spreads)
        if (!spread->loop->most_trips || spread->loop->most_trips > WARP / 2)
            facts->round_lanes = WARP;
    facts->is_flat = facts->needs_lockstep = true;
    facts->scalar_reason = NOT_SCALAR;
    LLVMReplaceAllUsesWith(LLVMGetParam(kernel->item, PARAMETER_LOCAL_ID),
                           ir_constant(kernel->ir.i32, 0));
    kernel_bound_ids(kernel);
    FOR_EACH(const struct spread *, spread, spreads)
        deal_rounds(kernel, spread);
    scalarize_vectors(kernel);
    kernel_run(kernel, kernel->item, "early-cse," COMBINE ",adce,simplifycfg");
    return true;
}
