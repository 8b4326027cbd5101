/* The shape analysis. It starts from the hope that everything is uniform, and sweeps the function
 * in order of execution, linearizing as it goes, until nothing changes. */
#include "kernels/compiler/backend/analysis/shapes.h"

#include "kernels/compiler/backend/analysis/effects.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/ir/bridge.h"

struct value_facts {
    struct shape shape;
    bool bails_out;
};

static const struct shape uniform = {0}, varying = {.is_varying = true, .rows_differ = true};

static bool is_id(const struct kernel *kernel, unsigned parameter, unsigned dimension)
{
    return parameter == PARAMETER_LOCAL_ID + dimension ||
           (parameter == PARAMETER_GLOBAL_ID + dimension &&
            kernel_counts_global_id(kernel, dimension));
}

int64_t shapes_row_offset(const struct shapes *shapes, unsigned parameter, unsigned row)
{
    const struct kernel *kernel = shapes->kernel;
    struct tile tile = shapes->tile;
    if (parameter == PARAMETER_LANE)
        return (int64_t)row * tile.columns;
    if (is_id(kernel, parameter, tile.dimension))
        return (int64_t)(row % tile.in_line) * tile.columns;
    return is_id(kernel, parameter, 1 - tile.dimension) ? row / tile.in_line : 0;
}

static struct shape parameter_shape(const struct shapes *shapes, unsigned parameter)
{
    const struct kernel *kernel = shapes->kernel;
    if (shapes->tile.columns)
        return (struct shape){
            .stride =
                parameter == PARAMETER_LANE || is_id(kernel, parameter, shapes->tile.dimension),
            .rows_differ = shapes_row_offset(shapes, parameter, shapes->tile.rows - 1),
            .follows_group = parameter >= PARAMETER_GLOBAL_ID ||
                             (parameter >= PARAMETER_GROUP_ID && parameter < PARAMETER_LOCAL_SIZE)};
    for (unsigned d = 0; d < 3; d++)
        if (is_id(kernel, parameter, d) && kernel_item_count(kernel, d) != 1)
            return varying;
    return parameter == PARAMETER_LANE || parameter == PARAMETER_ARENA ? varying : uniform;
}

struct shape shape_of(const struct shapes *shapes, LLVMValueRef value)
{
    const struct value_facts *facts = map_get(&shapes->values, value);
    if (facts)
        return facts->shape;
    return LLVMIsAInstruction(value) ? varying : uniform;
}

bool shapes_bail_out_at(const struct shapes *shapes, LLVMValueRef instruction)
{
    const struct value_facts *facts = map_get(&shapes->values, instruction);
    return facts && facts->bails_out;
}

static void set_shape(struct shapes *shapes, LLVMValueRef value, struct shape shape, bool bails_out)
{
    struct value_facts *facts =
        map_ensure(&shapes->kernel->arena, &shapes->values, value, sizeof *facts);
    if (shape.is_varying)
        shape = (struct shape){.is_varying = true,
                               .rows_differ = shape.rows_differ,
                               .follows_group = shape.follows_group};
    shape.rows_differ &= shapes->tile.rows > 1;
    *facts = (struct value_facts){shape, bails_out};
}

static struct shape join(struct shape a, struct shape b)
{
    return (struct shape){
        .is_varying = !shape_is_exact(a) || !shape_is_exact(b) || a.stride != b.stride,
        .rows_differ = a.rows_differ || b.rows_differ,
        .follows_group = a.follows_group || b.follows_group,
        .stride = a.stride,
    };
}

/* Whether a value is the same in each round of the loops that are deeper than `depth`. */
static bool is_invariant(const struct shapes *shapes, LLVMValueRef value, unsigned depth,
                         unsigned steps)
{
    if (!LLVMIsAInstruction(value) || flow_node(shapes->flow, value)->parent->depth <= depth)
        return true;
    if (!steps || bridge_reads_memory(value) || !bridge_is_speculatable(value))
        return false;
    for (unsigned i = 0; i < ir_operand_count(value); i++)
        if (!is_invariant(shapes, LLVMGetOperand(value, i), depth, steps - 1))
            return false;
    return true;
}

/* Lanes that leave a loop at different times still agree on what does not change in it. */
static bool passes_on_invariant(const struct shapes *shapes, const struct node *node,
                                LLVMValueRef phi)
{
    return LLVMCountIncoming(phi) == 1 &&
           is_invariant(shapes, LLVMGetIncomingValue(phi, 0), node->parent->depth, 3);
}

static void analyse_phi(struct shapes *shapes, const struct node *node, LLVMValueRef phi)
{
    const struct value_facts *old = map_get(&shapes->values, phi);
    struct shape shape = old ? old->shape : uniform;
    bool is_first = !old;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (LLVMIsAInstruction(value) && !map_get(&shapes->values, value)) {
            shapes->changed = true; /* it comes by a back edge, and the next sweep will know */
        } else if (!LLVMIsUndef(value)) {
            struct shape incoming = shape_of(shapes, value);
            shape = join(is_first ? incoming : shape, incoming);
            is_first = false;
        }
    }
    if (route_of(shapes, node)->is_join && !passes_on_invariant(shapes, node, phi))
        shape = varying;
    struct shape before = old ? old->shape : shape;
    set_shape(shapes, phi, shape, false);
    shape = shape_of(shapes, phi);
    shapes->changed |=
        old && (shape.is_varying != before.is_varying || shape.rows_differ != before.rows_differ);
}

static void analyse_access(struct shapes *shapes, LLVMValueRef access)
{
    if (!ir_is_plain_access(access)) {
        set_shape(shapes, access, kernel_spreads_rounds(shapes->kernel) ? uniform : varying, false);
        return;
    }
    struct shape address = shape_of(shapes, ir_address(access));
    bool bails_out = shapes->can_restart && address.is_guarded;
    bool is_scalar = shape_is_row_uniform(address) && (bails_out || !address.is_guarded);
    set_shape(shapes, access,
              (struct shape){.is_varying = !is_scalar,
                             .rows_differ = address.rows_differ,
                             .follows_group = address.follows_group},
              bails_out);
}

static struct shape arithmetic_shape(const struct shapes *shapes, LLVMValueRef instruction)
{
    if (bridge_reads_memory(instruction) || bridge_writes_memory(instruction) ||
        LLVMIsAAllocaInst(instruction))
        return varying;
    struct shape shape = uniform;
    for (unsigned i = 0; i < ir_operand_count(instruction); i++) {
        struct shape operand = shape_of(shapes, LLVMGetOperand(instruction, i));
        shape.is_varying |= operand.is_varying;
        shape.is_guarded |= operand.is_guarded;
        shape.follows_group |= operand.follows_group;
        shape.rows_differ |= operand.rows_differ;
    }
    if (shape.is_varying)
        return shape;
    struct stride stride = stride_of(shapes, instruction);
    shape.is_varying = stride.rule == RULE_NONE;
    shape.is_guarded |= stride.rule != RULE_LINEAR;
    shape.stride = stride.stride;
    return shape;
}

/* Whether a condition in a loop is made of bounds checks, and not of comparisons with something
 * that moves and so reaches every tile sooner or later. */
static bool checks_bounds(const struct shapes *shapes, LLVMValueRef condition, unsigned depth)
{
    if (shape_is_uniform(shape_of(shapes, condition)))
        return true;
    if (!LLVMIsAInstruction(condition) || depth == 0)
        return false;
    bool compares = LLVMIsAICmpInst(condition);
    if (compares && LLVMGetICmpPredicate(condition) <= LLVMIntNE)
        return false;
    FOR_OPERANDS(operand, condition)
        if (compares ? shape_is_uniform(shape_of(shapes, operand)) && LLVMIsAInstruction(operand) &&
                           flow_node(shapes->flow, operand)->parent->depth
                     : !checks_bounds(shapes, operand, depth - 1))
            return false;
    return true;
}

/* A loop between two bounds with one stride makes the same number of rounds in each lane. */
static bool compares_alike(const struct shapes *shapes, LLVMValueRef condition)
{
    if (!LLVMIsAICmpInst(condition))
        return false;
    struct shape left = shape_of(shapes, LLVMGetOperand(condition, 0));
    struct shape right = shape_of(shapes, LLVMGetOperand(condition, 1));
    return !left.is_varying && !right.is_varying && left.stride == right.stride &&
           left.rows_differ == right.rows_differ;
}

/* LLVM joins bounds tests into one of joined operands: `a >= 0 && b >= 0` becomes `(a | b) >= 0`.
 * That varies, but the lanes still agree as often. */
static bool joins_strided_values(const struct shapes *shapes, LLVMValueRef value, unsigned depth)
{
    if (!shape_of(shapes, value).is_varying)
        return true;
    LLVMOpcode opcode = ir_opcode(value);
    bool joins =
        opcode == LLVMICmp || opcode == LLVMSelect || is_clamp(value) ||
        ((opcode == LLVMAnd || opcode == LLVMOr) && !LLVMIsAConstant(LLVMGetOperand(value, 1)));
    FOR_OPERANDS(operand, value)
        joins = joins && depth && joins_strided_values(shapes, operand, depth - 1);
    return joins;
}

/* Bailing out pays where lanes seldom disagree, and what the branch guards is the bulk of the work.
 */
static bool should_bail_out_at(const struct shapes *shapes, const struct node *node,
                               LLVMValueRef condition)
{
    if (!shapes->can_restart || !joins_strided_values(shapes, condition, 6))
        return shapes->can_restart &&
               ir_is_marked(&shapes->kernel->ir, LLVMGetBasicBlockTerminator(node->block),
                            AGREED_METADATA);
    struct shape shape = shape_of(shapes, condition);
    bool spans_row =
        kernel_item_count(shapes->kernel, shapes->tile.dimension) == shapes->tile.columns;
    /* A test of local ids is there to part each row, and so would part each tile. */
    if (spans_row && !shape_is_exact(shape) && !shape.follows_group && !node_is_exit(node))
        return false;
    if (node->parent->depth)
        return node_is_exit(node) ? compares_alike(shapes, condition)
                                  : checks_bounds(shapes, condition, 6);
    for (unsigned i = node->post_dominator->index; i < node->parent->nodes.count; i++)
        if (((struct node *)node->parent->nodes.items[i])->loop)
            return false;
    return true;
}

static bool can_guard_trips(const struct shapes *shapes, LLVMValueRef guard)
{
    struct shape first = shape_of(shapes, LLVMGetOperand(guard, 0));
    return shapes->can_restart && !first.is_varying && first.stride >= 0 &&
           shape_is_uniform(shape_of(shapes, LLVMGetOperand(guard, 1))) &&
           shape_is_uniform(shape_of(shapes, LLVMGetOperand(guard, 2)));
}

/* Whether a node is a latch at which the first lane speaks for all. */
static bool has_guarded_trips(const struct shapes *shapes, const struct node *node)
{
    if (!node->parent->node || node->block != loop_latch(node->parent))
        return false;
    LLVMValueRef guard =
        LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(loop_preheader(node->parent)));
    return guard && intrinsic_is(guard, INTRINSIC_SAME_TRIPS) &&
           shapes_bail_out_at(shapes, guard) &&
           !shape_of(shapes, LLVMGetCondition(LLVMGetBasicBlockTerminator(node->block))).is_varying;
}

/* Returns whether its branch diverges. */
static bool analyse_block(struct shapes *shapes, const struct node *node)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->block);
    FOR_INSTRUCTIONS(instruction, node->block) {
        if (LLVMIsAPHINode(instruction))
            analyse_phi(shapes, node, instruction);
        else if (ir_address_operand(instruction) >= 0)
            analyse_access(shapes, instruction);
        else if (intrinsic_is(instruction, INTRINSIC_SAME_TRIPS))
            set_shape(shapes, instruction, uniform, can_guard_trips(shapes, instruction));
        else if (instruction != branch)
            set_shape(shapes, instruction, arithmetic_shape(shapes, instruction), false);
        if (map_get(&shapes->effects, instruction))
            shapes->can_restart = false;
    }
    if (node->edges.count < 2 || shape_is_uniform(shape_of(shapes, LLVMGetCondition(branch))) ||
        has_guarded_trips(shapes, node))
        return false;
    bool bails_out = !route_of(shapes, node)->is_divergent &&
                     should_bail_out_at(shapes, node, LLVMGetCondition(branch));
    set_shape(shapes, branch, uniform, bails_out);
    return !bails_out;
}

static void analyse_nodes(struct shapes *shapes, struct loop *loop, bool can_restart)
{
    enum { SHORT_LOOP_TRIPS = 8 };
    linearize_begin(shapes->order, loop);
    FOR_EACH(struct node *, node, loop->nodes) {
        if (node_is_end(node))
            break;
        shapes->can_restart = can_restart && !route_of(shapes, node)->is_past_effects;
        bool diverges = !node->loop && analyse_block(shapes, node);
        if (node->loop) {
            bool is_repeatable = shapes->can_restart && !map_get(&shapes->effects, node);
            analyse_nodes(shapes, node->loop, is_repeatable);
            /* After a long loop, too much work would be thrown away. */
            bool is_short = node->loop->trips && node->loop->trips <= SHORT_LOOP_TRIPS;
            shapes->can_restart = is_repeatable && (is_short || loop->depth);
        }
        shapes->order.routes[node->id].is_past_effects = !shapes->can_restart;
        linearize_node(shapes->order, node, diverges, &shapes->changed);
    }
}

struct shapes *shapes_analyse(struct kernel *kernel, const struct flow *flow, struct tile tile,
                              bool may_bail_out)
{
    struct shapes *shapes = ARENA_NEW(&kernel->arena, struct shapes, 1);
    *shapes = (struct shapes){kernel, flow, tile, linearization_create(&kernel->arena, flow),
                              .changed = true};
    for (unsigned i = 0; i < PARAMETER_COUNT; i++)
        set_shape(shapes, LLVMGetParam(flow->function, i), parameter_shape(shapes, i), false);
    if (may_bail_out)
        shapes->effects = find_effects(kernel, flow);
    while (shapes->changed) {
        shapes->changed = false;
        analyse_nodes(shapes, flow->top, may_bail_out);
    }
    return shapes;
}

struct shapes *shapes_of_sample_tile(struct kernel *kernel, const struct flow *flow,
                                     unsigned dimension)
{
    return shapes_analyse(kernel, flow, (struct tile){8, 8, 1, 1, dimension, 0}, true);
}

struct shapes *shapes_of_group(struct kernel *kernel, const struct flow *flow)
{
    return shapes_analyse(kernel, flow, (struct tile){0}, false);
}

bool node_inherits_mask(const struct shapes *shapes, const struct node *node)
{
    const struct node *dominator = node->dominator;
    return dominator && (dominator->post_dominator == node ||
                         (node->incoming_count == 1 && !route_of(shapes, dominator)->is_divergent));
}

bool node_has_all_lanes(const struct shapes *shapes, const struct node *node)
{
    for (; node; node = node->parent->node)
        if (route_of(shapes, node)->skip || (node->loop && route_of(shapes, node)->is_divergent))
            return false;
    return true;
}
