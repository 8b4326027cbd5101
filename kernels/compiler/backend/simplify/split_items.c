/* Where each work-item has a loop over a few neighbouring elements, the lanes lie that far apart in
 * memory. This splits a work-item into as many, which each take one round of the loop, and so
 * makes the accesses contiguous. The first local id then counts those, and the first global id is
 * the group's. */
#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/backend/simplify/rounds.h"

enum { MOST_PIECES = 1024 };

/* A value that grows by `step` in each round, and by the loop's pieces times that in each item. */
struct index {
    LLVMValueRef value, step, first;
};

struct split {
    struct kernel *kernel;
    const struct shapes *shapes;
    const struct loop *loop;
    int64_t pieces;
    struct list indices;
};

/* The outermost loop that has every store. Its pieces repeat what lies outside it, so that must
 * not see the stores. */
static const struct loop *loop_with_all_stores(struct kernel *kernel, const struct flow *flow)
{
    struct list stores = {0};
    FOR_BODY(instruction, flow->function) {
        if (LLVMIsAAllocaInst(instruction) || has_special_effect(instruction))
            return NULL;
        if (LLVMIsAStoreInst(instruction))
            list_append(&kernel->arena, &stores, instruction);
    }
    const struct loop *loop = stores.count ? flow_node(flow, stores.items[0])->parent : flow->top;
    while (loop->depth > 1)
        loop = loop->node->parent;
    FOR_BODY(access, flow->function)
        if (ir_is_plain_access(access) && !loop_contains(loop, access))
            FOR_EACH(LLVMValueRef, store, stores)
                if (store == access || may_alias(&kernel->ir, access, store))
                    return NULL;
    return loop->node ? loop : NULL;
}

static void find_indices(struct split *split)
{
    struct kernel *kernel = split->kernel;
    FOR_OWN_INSTRUCTIONS(value, split->loop) {
        struct shape shape = shape_of(split->shapes, value);
        if (!shape_is_exact(shape) || !shape.stride)
            continue;
        struct step step = step_of(kernel, split->loop, value);
        if (step.kind != STEP_CONSTANT || !step.constant || shape.stride % step.constant)
            continue;
        int64_t pieces = shape.stride / step.constant, exact;
        LLVMValueRef whole = evolution_make_step(kernel_evolution(kernel, kernel->item),
                                                 split->loop->node->block, value, false);
        if (pieces < 2 || pieces > MOST_PIECES || (split->pieces && pieces != split->pieces) ||
            !whole || !ir_is_constant(whole, &exact) || exact != step.constant)
            continue;
        struct index *index = ARENA_NEW(&kernel->arena, struct index, 1);
        *index = (struct index){value, whole, NULL};
        list_append(&kernel->arena, &split->indices, index);
        split->pieces = pieces;
    }
}

/* How often an access would become contiguous, less how often one would become a gather. */
static double gain(const struct split *split)
{
    struct arena *arena = &split->kernel->arena;
    struct list dependents = {0};
    struct map follows_rounds = {0};
    FOR_PHIS(phi, split->loop->node->block)
        list_add_once(arena, &dependents, &follows_rounds, phi);
    FOR_EACH(LLVMValueRef, value, dependents)
        FOR_USERS(user, value)
            list_add_once(arena, &dependents, &follows_rounds, user);
    double sum = 0;
    FOR_LOOP_INSTRUCTIONS(access, split->loop) {
        if (!ir_is_plain_access(access))
            continue;
        struct shape shape = shape_of(split->shapes, ir_address(access));
        bool moves = map_get(&follows_rounds, ir_address(access));
        if (!shape.is_varying && (moves || shape.stride))
            sum += flow_node(split->loop->flow, access)->parent->weight *
                   (moves && shape.stride && shape.stride % split->pieces == 0 ? 1 : -1);
    }
    return sum;
}

/* Returns what stands for the work-item's own local id, until it can be computed. */
static LLVMValueRef hide_ids(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef first = LLVMGetParam(kernel->item, PARAMETER_GLOBAL_ID);
    ir_before(ir, ir_first(kernel->item));
    LLVMValueRef local = ir_freeze(ir, LLVMGetPoison(ir->i32));
    LLVMValueRef global =
        LLVMBuildNUWAdd(ir->builder, first, ir_resize(ir, local, LLVMTypeOf(first)), "");
    LLVMReplaceAllUsesWith(LLVMGetParam(kernel->item, PARAMETER_LOCAL_ID), local);
    LLVMReplaceAllUsesWith(first, global);
    LLVMSetOperand(global, 0, first);
    kernel_forget_evolution(kernel);
    return local;
}

/* An index is where it starts in the group's first work-item, plus its step for each piece. */
static void rewrite(struct split *split, struct rounds *rounds)
{
    struct kernel *kernel = split->kernel;
    struct ir *ir = &kernel->ir;
    /* Bounds tests are about to lose their strides. */
    FOR_EACH(const struct node *, node, split->shapes->flow->blocks) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
        if (node->edges.count == 2 &&
            (node->block == loop_latch(split->loop) ||
             (!node->parent->depth &&
              !shape_of(split->shapes, LLVMGetCondition(branch)).is_varying)))
            ir_mark(ir, branch, AGREED_METADATA);
    }
    LLVMValueRef local = hide_ids(kernel), piece = LLVMGetParam(kernel->item, PARAMETER_LOCAL_ID);
    FOR_EACH(struct index *, index, split->indices) {
        ir_after(ir, index->value);
        LLVMValueRef in_first_item = advanced(
            ir, index->value, ir_binary_constant(ir, LLVMMul, index->step, -split->pieces), local);
        index->first = evolution_make_first(kernel_evolution(kernel, kernel->item),
                                            split->loop->node->block, in_first_item);
    }
    kernel_forget_evolution(kernel);
    ir_before(ir, LLVMGetBasicBlockTerminator(loop_preheader(split->loop)));
    LLVMValueRef done = ir_freeze(ir, LLVMGetPoison(ir->i64));
    FOR_EACH(struct index *, index, split->indices)
        if (index->first) {
            ir_after(ir, index->value);
            LLVMReplaceAllUsesWith(
                index->value,
                advanced(ir, advanced(ir, index->first, index->step, done), index->step, piece));
        }
    ir_before(ir, local);
    LLVMValueRef lane = ir_binary_constant(ir, LLVMURem, piece, split->pieces);
    ir_replace(local, ir_binary_constant(ir, LLVMUDiv, piece, split->pieces));
    LLVMValueRef count = deal_rounds(ir, rounds, lane, (unsigned)split->pieces);
    ir_mark(ir, LLVMGetBasicBlockTerminator(split->loop->node->block), AGREED_METADATA);
    ir_after(ir, count);
    ir_replace(done, ir_resize(ir, count, ir->i64));
}

bool split_items(struct kernel *kernel)
{
    struct facts *facts = &kernel->facts;
    if (kernel_needs_lanes(kernel) || facts->is_flat || facts->is_ordered || kernel->packed ||
        kernel_has_flag(kernel, WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG) ||
        !ir_has_loops(kernel->item))
        return false;
    const struct flow *flow = flow_build(kernel, kernel->item);
    struct split split = {kernel, .loop = loop_with_all_stores(kernel, flow)};
    struct rounds *rounds = NULL;
    if (split.loop && rounds_are_independent(kernel, split.loop) &&
        !LLVMIsAPHINode(LLVMGetFirstInstruction(loop_exit(split.loop)))) {
        split.shapes = shapes_of_sample_tile(kernel, flow, 0);
        find_indices(&split);
        rounds = split.pieces ? count_rounds(kernel, split.loop) : NULL;
    }
    if (rounds)
        FOR_PHIS(phi, split.loop->node->block)
            rounds = rounds && map_get(&rounds->steps, phi) ? rounds : NULL;
    facts->may_split_items = rounds;
    if (!rounds || (gain(&split) > 0) == !!(kernel_choices(kernel) & WEFT_CHOICE_TRANSPOSED)) {
        kernel_run(kernel, kernel->item, split.pieces ? "adce,simplifycfg" : "simplifycfg");
        return false;
    }
    rewrite(&split, rounds);
    facts->round_lanes = (unsigned)split.pieces;
    kernel_bound_ids(kernel);
    kernel_run(kernel, kernel->item, "early-cse," COMBINE ",adce,simplifycfg");
    return true;
}
