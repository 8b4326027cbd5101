/* The shape analysis. It starts from the hope that everything is uniform, and sweeps the function
 * in order of execution, linearizing as it goes, until nothing changes. */
#include "kernels/compiler/backend/analysis/shapes.h"

#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/ir/bridge.h"

struct facts {
    struct shape shape;
    bool gives_up;
};

static const struct shape uniform = {0}, varying = {.is_varying = true, .rows_differ = true};

static bool is_id(const struct kernel *kernel, unsigned parameter, unsigned dimension)
{
    return parameter == PARAMETER_LOCAL_ID + dimension ||
           (parameter == PARAMETER_GLOBAL_ID + dimension && !kernel->is_flat);
}

int64_t shapes_row_step(const struct shapes *shapes, unsigned parameter)
{
    const struct kernel *kernel = shapes->kernel;
    struct tile tile = shapes->tile;
    if (parameter == PARAMETER_LANE)
        return tile.columns;
    if (tile.stacked)
        return is_id(kernel, parameter, 1 - kernel->lane_dimension);
    return is_id(kernel, parameter, kernel->lane_dimension) ? tile.columns : 0;
}

static struct shape parameter_shape(const struct shapes *shapes, LLVMValueRef value)
{
    const struct kernel *kernel = shapes->kernel;
    unsigned parameter = 0;
    while (LLVMGetParam(shapes->flow->function, parameter) != value)
        parameter++;
    if (shapes->tile.columns)
        return (struct shape){.stride = parameter == PARAMETER_LANE ||
                                        is_id(kernel, parameter, kernel->lane_dimension),
                              .rows_differ =
                                  shapes->tile.rows > 1 && shapes_row_step(shapes, parameter)};
    for (unsigned d = 0; d < 3; d++)
        if (is_id(kernel, parameter, d) && kernel_walk_size(kernel, d) != 1)
            return varying;
    return parameter == PARAMETER_LANE || parameter == PARAMETER_ARENA ? varying : uniform;
}

struct shape shape_of(const struct shapes *shapes, LLVMValueRef value)
{
    const struct facts *facts = map_get(&shapes->values, value);
    if (facts)
        return facts->shape;
    return LLVMIsAInstruction(value) ? varying : uniform;
}

bool shapes_give_up_at(const struct shapes *shapes, LLVMValueRef instruction)
{
    const struct facts *facts = map_get(&shapes->values, instruction);
    return facts && facts->gives_up;
}

static void record(struct shapes *shapes, LLVMValueRef value, struct shape shape, bool gives_up)
{
    struct facts *facts = map_get(&shapes->values, value);
    if (!facts) {
        facts = ARENA_NEW(&shapes->kernel->arena, struct facts, 1);
        map_put(&shapes->kernel->arena, &shapes->values, value, facts);
    }
    if (shape.is_varying)
        shape = (struct shape){.is_varying = true, .rows_differ = shape.rows_differ};
    shape.rows_differ &= shapes->tile.rows > 1;
    *facts = (struct facts){shape, gives_up};
}

static struct shape join(struct shape a, struct shape b)
{
    return (struct shape){
        .is_varying = !shape_is_exact(a) || !shape_is_exact(b) || a.stride != b.stride,
        .rows_differ = a.rows_differ || b.rows_differ,
        .stride = a.stride,
    };
}

static void analyse_phi(struct shapes *shapes, const struct node *node, LLVMValueRef phi)
{
    const struct facts *old = map_get(&shapes->values, phi);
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
    if (node->is_join)
        shape = varying;
    struct shape before = old ? old->shape : shape;
    record(shapes, phi, shape, false);
    shape = shape_of(shapes, phi);
    shapes->changed |=
        old && (shape.is_varying != before.is_varying || shape.rows_differ != before.rows_differ);
}

static void analyse_access(struct shapes *shapes, LLVMValueRef access)
{
    if (!ir_is_plain_access(access)) {
        record(shapes, access, varying, false);
        return;
    }
    struct shape address = shape_of(shapes, ir_address(access));
    bool gives_up = shapes->can_restart && address.is_guarded;
    bool is_scalar = shape_is_level(address) && (gives_up || !address.is_guarded);
    record(shapes, access,
           (struct shape){.is_varying = !is_scalar, .rows_differ = address.rows_differ}, gives_up);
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

/* Whether running the tile again from the start would differ after this instruction. */
static bool has_effect(const void *kernel, LLVMValueRef instruction)
{
    if (!bridge_writes_memory(instruction) || ir_calls(instruction, "llvm.prefetch") ||
        ir_calls(instruction, CHECK_FUNCTION))
        return false;
    return !LLVMIsAStoreInst(instruction) || ((const struct kernel *)kernel)->barrier_count ||
           !points_into_private_memory(ir_address(instruction));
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
    for (unsigned i = 0; i < ir_operand_count(condition); i++) {
        LLVMValueRef operand = LLVMGetOperand(condition, i);
        if (compares ? shape_is_uniform(shape_of(shapes, operand)) && LLVMIsAInstruction(operand) &&
                           flow_node(shapes->flow, operand)->level->depth
                     : !checks_bounds(shapes, operand, depth - 1))
            return false;
    }
    return true;
}

/* A loop between two bounds with one stride makes the same number of rounds in each lane. */
static bool compares_alike(const struct shapes *shapes, LLVMValueRef condition)
{
    if (!LLVMIsAICmpInst(condition))
        return false;
    struct shape left = shape_of(shapes, LLVMGetOperand(condition, 0));
    struct shape right = shape_of(shapes, LLVMGetOperand(condition, 1));
    return left.stride == right.stride && left.rows_differ == right.rows_differ;
}

/* Giving up pays where lanes seldom disagree, and what the branch guards is the bulk of the work.
 */
static bool should_give_up_at(const struct shapes *shapes, const struct node *node,
                              LLVMValueRef condition)
{
    if (!shapes->can_restart || !shape_is_level(shape_of(shapes, condition)))
        return false;
    if (node->level->depth)
        return node_is_exit(node) ? compares_alike(shapes, condition)
                                  : checks_bounds(shapes, condition, 6);
    for (unsigned i = node->post_dominator->index; i < node->level->nodes.count; i++)
        if (((struct node *)node->level->nodes.items[i])->loop)
            return false;
    return true;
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
        else if (instruction != branch)
            record(shapes, instruction, arithmetic_shape(shapes, instruction), false);
        if (shapes->can_restart && has_effect(shapes->kernel, instruction))
            shapes->can_restart = false;
    }
    if (node->edges.count < 2 || shape_is_uniform(shape_of(shapes, LLVMGetCondition(branch))))
        return false;
    bool gives_up =
        !node->is_divergent && should_give_up_at(shapes, node, LLVMGetCondition(branch));
    record(shapes, branch, uniform, gives_up);
    return !gives_up;
}

static void analyse_level(struct shapes *shapes, struct level *level, bool can_restart);

static void analyse_loop(struct shapes *shapes, const struct node *node)
{
    enum { SHORT_LOOP_TRIPS = 8 };
    bool is_outermost = !node->level->depth;
    bool can_restart =
        shapes->can_restart && !(is_outermost && level_has(node->loop, has_effect, shapes->kernel));
    analyse_level(shapes, node->loop, can_restart);
    /* After a long loop, too much work would be thrown away. */
    bool is_short = node->loop->trips && node->loop->trips <= SHORT_LOOP_TRIPS;
    shapes->can_restart = can_restart && (is_short || !is_outermost);
}

static void analyse_level(struct shapes *shapes, struct level *level, bool can_restart)
{
    linearize_begin(level);
    FOR_EACH(struct node *, node, level->nodes) {
        if (node_is_end(node))
            break;
        shapes->can_restart = can_restart && !node->is_past_effects;
        bool diverges = false;
        if (node->loop)
            analyse_loop(shapes, node);
        else
            diverges = analyse_block(shapes, node);
        node->is_past_effects = !shapes->can_restart;
        linearize_node(node, diverges, &shapes->changed);
    }
}

struct shapes *shapes_analyse(struct kernel *kernel, struct flow *flow, struct tile tile,
                              bool may_give_up)
{
    struct shapes *shapes = ARENA_NEW(&kernel->arena, struct shapes, 1);
    *shapes = (struct shapes){kernel, flow, tile, .changed = true};
    for (unsigned i = 0; i < PARAMETER_COUNT; i++) {
        LLVMValueRef parameter = LLVMGetParam(flow->function, i);
        record(shapes, parameter, parameter_shape(shapes, parameter), false);
    }
    linearize_reset(flow);
    while (shapes->changed) {
        shapes->changed = false;
        analyse_level(shapes, flow->top, may_give_up);
    }
    return shapes;
}

struct shapes *shapes_of_sample_tile(struct kernel *kernel, struct flow *flow)
{
    return shapes_analyse(kernel, flow, (struct tile){.lanes = 8, .columns = 8, .rows = 1}, true);
}

struct shapes *shapes_of_group(struct kernel *kernel, LLVMValueRef function)
{
    return shapes_analyse(kernel, flow_build(&kernel->arena, function), (struct tile){0}, false);
}
