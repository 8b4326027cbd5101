/* Widens each region's control flow, as analysis/linearize.h has ordered it.
 *
 * Phis and masks go through variables: taking an edge writes its values and its lanes to the
 * variables of its target, which reads them when the code gets there. LLVM makes registers of them
 * again. Other values need no such care, since linearizing preserves dominance. */
#include "kernels/compiler/backend/widen/widen.h"

#include "kernels/compiler/backend/explain/report.h"
#include "kernels/compiler/backend/widen/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

enum { MOST_UNGUARDED_INSTRUCTIONS = 6 };
static const double rare_probability = 0.05;

struct visit {
    LLVMBasicBlockRef entry;
    struct lanes mask;     /* as it was when the node ran */
    struct lanes arrivals; /* variables for the lanes that have reached it, if it needs them */
    bool may_be_empty;
};

struct traversal {
    struct widener widener;
    struct map visits;    /* node -> struct visit */
    struct map variables; /* a phi -> struct widened, of variables */
    LLVMBasicBlockRef finish;
};

static struct lanes new_variables(struct widener *widener, LLVMTypeRef type)
{
    struct lanes variables = {0};
    for (unsigned p = 0; p < widener->parts; p++)
        variables.part[p] = ir_variable(widener->ir, widened_type(widener, type));
    return variables;
}

static struct lanes read_variables(struct widener *widener, const struct lanes *variables)
{
    struct lanes lanes = {0};
    for (unsigned p = 0; p < widener->parts; p++)
        lanes.part[p] = ir_get(widener->ir, variables->part[p]);
    return lanes;
}

static void write_variables(struct widener *widener, const struct lanes *variables,
                            struct lanes lanes)
{
    for (unsigned p = 0; p < widener->parts; p++)
        ir_set(widener->ir, variables->part[p], lanes.part[p]);
}

static bool is_divergent_header(const struct widener *widener, const struct node *node)
{
    return node->index == 0 && node->parent->node &&
           route_of(widener->shapes, node->parent->node)->is_divergent;
}

static struct visit *visit_of(struct traversal *traversal, const struct node *node)
{
    struct widener *widener = &traversal->widener;
    struct visit *visit =
        map_ensure(&widener->kernel->arena, &traversal->visits, node, sizeof *visit);
    if (visit->entry)
        return visit;
    visit->entry = ir_new_block(widener->ir, ir_name(LLVMBasicBlockAsValue(node->block)));
    if ((route_of(widener->shapes, node)->skip && !node_inherits_mask(widener->shapes, node)) ||
        is_divergent_header(widener, node))
        visit->arrivals = new_variables(widener, widener->ir->i1);
    return visit;
}

static unsigned base_count(const struct widener *widener, struct shape shape)
{
    return shape.is_varying ? 0 : shape.rows_differ ? widener->tile.rows : 1;
}

static const struct widened *variables_of(struct traversal *traversal, LLVMValueRef phi)
{
    struct widener *widener = &traversal->widener;
    struct widened *variables = map_get(&traversal->variables, phi);
    if (variables)
        return variables;
    variables = map_ensure(&widener->kernel->arena, &traversal->variables, phi, sizeof *variables);
    struct shape shape = shape_of(widener->shapes, phi);
    struct widener whole = joined_widener(widener, joined_parts(widener, LLVMTypeOf(phi)));
    if (shape.is_varying)
        variables->lanes = new_variables(&whole, LLVMTypeOf(phi));
    for (unsigned row = 0; row < base_count(widener, shape); row++)
        variables->base[row] = ir_variable(widener->ir, LLVMTypeOf(phi));
    return variables;
}

static void read_phi(struct traversal *traversal, LLVMValueRef phi)
{
    struct widener *widener = &traversal->widener;
    const struct widened *variables = variables_of(traversal, phi);
    struct shape shape = shape_of(widener->shapes, phi);
    if (shape.is_varying) {
        unsigned joined = joined_parts(widener, LLVMTypeOf(phi));
        struct widener whole = joined_widener(widener, joined);
        struct lanes lanes = read_variables(&whole, &variables->lanes);
        widened_of(widener, phi)->lanes = split_parts(widener, &lanes, joined);
    }
    for (unsigned row = 0; row < base_count(widener, shape); row++)
        widened_of(widener, phi)->base[row] = ir_get(widener->ir, variables->base[row]);
}

/* Writes poison if `from` is NULL. `mask` is NULL where no other lanes' values need to be kept. */
static void write_phi(struct traversal *traversal, LLVMValueRef phi, LLVMBasicBlockRef from,
                      const struct lanes *mask)
{
    struct widener *widener = &traversal->widener;
    const struct widened *variables = variables_of(traversal, phi);
    struct shape shape = shape_of(widener->shapes, phi);
    unsigned index = 0;
    while (from && LLVMGetIncomingBlock(phi, index) != from)
        index++;
    LLVMValueRef value = from ? LLVMGetOperand(phi, index) : LLVMGetPoison(LLVMTypeOf(phi));
    for (unsigned row = 0; row < base_count(widener, shape); row++)
        ir_set(widener->ir, variables->base[row], base_of(widener, value, row));
    if (!shape.is_varying)
        return;
    struct lanes lanes =
        from ? lanes_of_use(widener, LLVMGetOperandUse(phi, index)) : lanes_of(widener, value);
    unsigned joined = joined_parts(widener, LLVMTypeOf(phi));
    struct widener whole = joined_widener(widener, joined);
    lanes = join_parts(widener, &lanes, joined);
    if (mask)
        whole.mask = join_parts(widener, mask, joined);
    for (unsigned p = 0; mask && p < whole.parts; p++)
        lanes.part[p] = mask_blend(widener, whole.mask.part[p], lanes.part[p],
                                   ir_get(widener->ir, variables->lanes.part[p]));
    write_variables(&whole, &variables->lanes, lanes);
}

static void take_edge(struct traversal *traversal, const struct edge *edge,
                      const struct lanes *mask)
{
    struct widener *widener = &traversal->widener;
    if (!edge->to)
        return;
    const struct node *target = map_get(&widener->shapes->flow->nodes, edge->to);
    FOR_PHIS(phi, edge->to)
        write_phi(traversal, phi, edge->from,
                  route_of(widener->shapes, target)->is_join ? mask : NULL);
    const struct lanes *arrivals = &visit_of(traversal, target)->arrivals;
    if (!arrivals->part[0])
        return;
    struct lanes lanes = *mask;
    for (unsigned p = 0; target->index && p < widener->parts; p++)
        lanes.part[p] =
            ir_binary(widener->ir, LLVMOr, ir_get(widener->ir, arrivals->part[p]), lanes.part[p]);
    write_variables(widener, arrivals, lanes);
}

/* No lane has yet reached the nodes that this one dominates. */
static void clear_dominated(struct traversal *traversal, const struct node *node)
{
    struct widener *widener = &traversal->widener;
    FOR_EACH(const struct node *, child, node->dominated) {
        const struct lanes *arrivals = &visit_of(traversal, child)->arrivals;
        if (arrivals->part[0])
            write_variables(widener, arrivals, mask_constant(widener, false));
        if (!child->loop && route_of(widener->shapes, child)->is_join)
            FOR_PHIS(phi, child->block)
                write_phi(traversal, phi, NULL, NULL);
    }
}

/* The block at which `next` starts. The latch comes last in a loop, so to reach the end in any
 * other way is to leave. `edge` is NULL if no lane is on. */
static LLVMBasicBlockRef destination(struct traversal *traversal, const struct node *next,
                                     const struct edge *edge)
{
    const struct widener *widener = &traversal->widener;
    if (!node_is_end(next))
        return visit_of(traversal, next)->entry;
    const struct node *loop = next->parent->node;
    if (!loop)
        return traversal->finish;
    if (edge && edge->to == loop->block)
        return visit_of(traversal, next->parent->nodes.items[0])->entry;
    const struct edge *exit =
        route_of(widener->shapes, loop)->is_divergent || !edge ? loop->edges.items[0] : edge->outer;
    return destination(traversal, next_node(widener->shapes, exit),
                       route_of(widener->shapes, loop)->is_divergent ? NULL : exit);
}

static void branch_divergently(struct traversal *traversal, const struct node *node,
                               LLVMValueRef condition)
{
    struct widener *widener = &traversal->widener;
    struct lanes holds = lanes_of(widener, condition);
    const struct edge *back = NULL, *first = node->edges.items[0];
    LLVMValueRef repeats = NULL;
    FOR_EACH(const struct edge *, edge, node->edges) {
        struct lanes mask = mask_where(widener, &holds, edge == first);
        take_edge(traversal, edge, &mask);
        if (edge_is_back(node, edge)) {
            back = edge;
            repeats = mask_any(widener, &mask);
        }
    }
    LLVMBasicBlockRef onward = destination(traversal, next_node(widener->shapes, first), NULL);
    if (back)
        LLVMBuildCondBr(widener->ir->builder, repeats,
                        destination(traversal, next_node(widener->shapes, back), back), onward);
    else
        LLVMBuildBr(widener->ir->builder, onward);
}

/* The condition that all lanes share, where the code bails out unless they do. */
static LLVMValueRef agreed_condition(struct widener *widener, LLVMValueRef condition)
{
    struct ir *ir = widener->ir;
    if (shape_of(widener->shapes, condition).is_varying) {
        struct lanes holds = lanes_of(widener, condition);
        struct lanes yes = mask_where(widener, &holds, true),
                     no = mask_where(widener, &holds, false);
        LLVMValueRef some = mask_any(widener, &yes);
        bail_out_unless(widener,
                        LLVMBuildNot(ir->builder, ir_both(ir, some, mask_any(widener, &no)), ""));
        return some;
    }
    LLVMValueRef first = ir_freeze(ir, base_of(widener, condition, 0));
    LLVMValueRef agree = guard_of(widener, condition);
    for (unsigned row = 1; row < base_count(widener, shape_of(widener->shapes, condition)); row++) {
        LLVMValueRef other = ir_freeze(ir, base_of(widener, condition, row));
        agree = ir_both(ir, agree, ir_compare(ir, LLVMIntEQ, first, other));
    }
    bail_out_unless(widener, agree);
    return first;
}

static void branch(struct traversal *traversal, const struct node *node)
{
    struct widener *widener = &traversal->widener;
    struct ir *ir = widener->ir;
    LLVMValueRef original = LLVMGetBasicBlockTerminator(node->block);
    if (route_of(widener->shapes, node)->is_divergent) {
        branch_divergently(traversal, node, LLVMGetCondition(original));
        return;
    }
    LLVMBasicBlockRef ways[2] = {ir_here(ir)};
    if (node->edges.count == 2) {
        LLVMValueRef condition = shapes_bail_out_at(widener->shapes, original)
                                     ? agreed_condition(widener, LLVMGetCondition(original))
                                     : base_of(widener, LLVMGetCondition(original), 0);
        ways[0] = ir_new_block(ir, "yes");
        ways[1] = ir_new_block(ir, "no");
        LLVMBuildCondBr(ir->builder, condition, ways[0], ways[1]);
    }
    FOR_EACH(const struct edge *, edge, node->edges) {
        ir_at_end(ir, ways[edge_index % 2]);
        take_edge(traversal, edge, &widener->mask);
        LLVMBuildBr(ir->builder, destination(traversal, next_node(widener->shapes, edge), edge));
    }
}

static bool is_rare(const struct node *node)
{
    return node->probability < rare_probability * node->dominator->probability;
}

/* Whether a node is harmless with no lane on, and too short to be worth skipping. */
static bool runs_unguarded(const struct widener *widener, const struct node *node)
{
    if (node->loop || is_rare(node) ||
        (!route_of(widener->shapes, node)->is_divergent &&
         (node->edges.count > 1 || edge_is_back(node, node->edges.items[0]))))
        return false;
    unsigned count = 0;
    FOR_INSTRUCTIONS(instruction, node->block) {
        if (LLVMIsAPHINode(instruction) || LLVMIsATerminatorInst(instruction))
            continue;
        if (++count > MOST_UNGUARDED_INSTRUCTIONS || !bridge_is_speculatable(instruction) ||
            !has_vector_form(widener->shapes, instruction))
            return false;
    }
    return true;
}

static void enter(struct traversal *traversal, const struct node *node,
                  const struct lanes *loop_mask)
{
    struct widener *widener = &traversal->widener;
    struct visit *visit = visit_of(traversal, node);
    ir_at_end(widener->ir, visit->entry);
    LLVMMoveBasicBlockAfter(visit->entry,
                            LLVMGetLastBasicBlock(LLVMGetBasicBlockParent(visit->entry)));
    if (visit->arrivals.part[0]) {
        visit->mask = read_variables(widener, &visit->arrivals);
        visit->may_be_empty = route_of(widener->shapes, node)->skip;
    } else if (route_of(widener->shapes, node)->skip) {
        const struct visit *dominator = visit_of(traversal, node->dominator);
        visit->mask = dominator->mask;
        visit->may_be_empty = dominator->may_be_empty;
    } else {
        visit->mask = *loop_mask;
    }
    widener->mask = visit->mask;
    if (visit->may_be_empty && !runs_unguarded(widener, node)) {
        LLVMBasicBlockRef taken = ir_new_block(widener->ir, "some_lane");
        LLVMValueRef any = mask_any(widener, &visit->mask);
        LLVMBasicBlockRef skipped =
            destination(traversal, route_of(widener->shapes, node)->skip, NULL);
        if (is_rare(node))
            ir_branch_likely(widener->ir, LLVMBuildNot(widener->ir->builder, any, ""), skipped,
                             taken);
        else
            LLVMBuildCondBr(widener->ir->builder, any, taken, skipped);
        ir_at_end(widener->ir, taken);
        visit->may_be_empty = false;
    }
    clear_dominated(traversal, node);
}

static void widen_nodes(struct traversal *traversal, const struct loop *loop, struct lanes mask)
{
    struct widener *widener = &traversal->widener;
    LLVMBuildBr(widener->ir->builder, visit_of(traversal, loop->nodes.items[0])->entry);
    FOR_EACH(const struct node *, node, loop->nodes) {
        if (node_is_end(node))
            break;
        enter(traversal, node, &mask);
        if (node->index == 0)
            mask = widener->mask;
        if (node->loop) {
            widen_nodes(traversal, node->loop, widener->mask);
            continue;
        }
        widener->node = node;
        FOR_INSTRUCTIONS(instruction, node->block) {
            ir_locate(widener->ir, instruction);
            if (LLVMIsAPHINode(instruction))
                read_phi(traversal, instruction);
            else if (!LLVMIsATerminatorInst(instruction))
                widen_instruction(widener, instruction);
        }
        branch(traversal, node);
        ir_locate(widener->ir, NULL);
    }
}

static LLVMValueRef declare(struct kernel *kernel, LLVMValueRef source, const char *name)
{
    LLVMTypeRef types[PARAMETER_COUNT];
    LLVMGetParamTypes(LLVMGlobalGetValueType(source), types);
    LLVMValueRef function = LLVMAddFunction(
        kernel->ir.module, "", LLVMFunctionType(kernel->ir.i1, types, PARAMETER_COUNT, false));
    intrinsic_assign(function, INTRINSIC_ITEM);
    LLVMSetValueName2(function, name, strlen(name));
    ir_at_end(&kernel->ir, LLVMAppendBasicBlockInContext(kernel->ir.context, function, ""));
    return function;
}

static void bind_parameters(struct widener *widener, LLVMValueRef function)
{
    for (unsigned i = 0; i < PARAMETER_COUNT; i++) {
        LLVMValueRef given = LLVMGetParam(function, i);
        struct widened *widened =
            widened_of(widener, LLVMGetParam(widener->shapes->flow->function, i));
        for (unsigned row = 0; row < widener->tile.rows; row++) {
            int64_t offset = shapes_row_offset(widener->shapes, i, row);
            widened->base[row] = offset
                                     ? LLVMBuildNUWAdd(widener->ir->builder, given,
                                                       ir_constant(LLVMTypeOf(given), offset), "")
                                     : given;
        }
    }
}

static LLVMBasicBlockRef returning(struct ir *ir, const char *name, bool result)
{
    LLVMBasicBlockRef here = ir_here(ir), block = ir_new_block(ir, name);
    ir_at_end(ir, block);
    LLVMBuildRet(ir->builder, ir_constant(ir->i1, result));
    ir_at_end(ir, here);
    return block;
}

static bool leaves_remainder(const struct kernel *kernel, unsigned dimension, unsigned count)
{
    unsigned size = kernel_item_count(kernel, dimension);
    return count > 1 && (!size || size % count);
}

static LLVMValueRef widen(struct kernel *kernel, struct region *region, struct tile tile)
{
    const struct flow *source = region->source;
    bool is_fast = tile_parts(tile) > 1 && !region->is_in_lockstep;
    struct ir *ir = &kernel->ir;
    struct traversal traversal = {
        .widener = {
            .kernel = kernel,
            .ir = ir,
            .shapes = shapes_analyse(kernel, source, tile, kernel_speculates(kernel, region, tile)),
            .tile = tile,
            .is_fallback = region->fast,
            .parts = tile_parts(tile),
            .row_parts = tile.columns / tile.lanes}};
    struct widener *widener = &traversal.widener;
    widener->accesses = find_accesses(widener->shapes);
    widener->outside_operands = find_packs(widener->shapes, &widener->accesses);
    if (!region->fast)
        report_vector(region, widener->shapes, &widener->accesses);
    LLVMValueRef function =
        declare(kernel, source->function, is_fast ? "weft.fast" : "weft.masked");
    bind_parameters(widener, function);
    traversal.finish = returning(ir, "finish", true);
    widener->bail_out = returning(ir, "bail_out", false);

    struct lanes mask = mask_constant(widener, true);
    bool is_partial =
        !is_fast && leaves_remainder(kernel, tile.dimension, tile_extent(tile).columns);
    for (unsigned p = 0; is_partial && p < widener->parts; p++)
        mask.part[p] =
            ir_compare(ir, LLVMIntSLT, ramp(widener, ir->i32, (int64_t)p * tile.lanes, 1),
                       ir_splat(ir, LLVMGetParam(function, PARAMETER_REMAINING), tile.lanes));
    widen_nodes(&traversal, source->top, mask);
    region->bails_out |= is_fast && LLVMGetFirstUse(LLVMBasicBlockAsValue(widener->bail_out));
    return function;
}

static void widen_region(struct kernel *kernel, struct region *region)
{
    struct tile tile = region->tile, extent = tile_extent(tile);
    if (region->is_in_lockstep)
        region->masked = widen(kernel, region, tile);
    else if (tile_parts(tile) > 1)
        region->fast = widen(kernel, region, tile);
    bool fast_is_enough = region->fast && !region->bails_out &&
                          !leaves_remainder(kernel, tile.dimension, extent.columns) &&
                          !leaves_remainder(kernel, 1 - tile.dimension, extent.rows);
    if (!region->masked && !fast_is_enough)
        region->masked = widen(kernel, region, tile_resized(tile, tile.lanes, 1, 1));
}

bool widen_regions(struct kernel *kernel)
{
    bool changed = false;
    FOR_EACH(struct region *, region, kernel->plan.regions) {
        changed |= region->tile.lanes > 1;
        if (region->tile.lanes > 1)
            widen_region(kernel, region);
        else
            report_scalar(kernel, region);
        if (region->source)
            LLVMDeleteFunction(region->source->function);
        region->source = NULL;
    }
    LLVMValueRef mark = intrinsic_find(kernel->ir.module, INTRINSIC_LOCKSTEP);
    if (mark)
        FOR_USERS(call, mark)
            LLVMInstructionEraseFromParent(call);
    return changed;
}
