/* One round of a loop, or one tile, takes the longest of: the sum of its instructions' throughputs,
 * the chain that it carries to the next round, and its own longest chain as far as the CPU's window
 * cannot overlap that with the next round. More parts hide chains, until registers run out. */
#include "kernels/compiler/backend/plan/cost.h"

#include "kernels/compiler/backend/analysis/accesses.h"
#include "kernels/compiler/backend/analysis/forms.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/packs.h"
#include "kernels/compiler/backend/analysis/patterns.h"
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/ir/bridge.h"

#include <math.h>

static const double window_cycles = 28; /* of throughput: how far ahead the CPU finds work */
static const double most_row_scans = 16;
static const double misprediction_cycles = 16;

/* The longest chains that end at an instruction. `carried` starts at one of the loop's phis. */
struct chains {
    const struct loop *loop;
    double any, carried;
};

struct model {
    struct kernel *kernel;
    const struct costs *costs;
    const struct shapes *shapes;
    struct map accesses, chains;
    struct tile tile;
    bool is_scalar;
    struct estimate estimate;
};

static const struct cost call_cost = {30, 30}, atomic_cost = {12, 8};

static struct cost times(struct cost cost, double count)
{
    return (struct cost){cost.cycles * count, cost.latency};
}

static struct cost then(struct cost first, struct cost second)
{
    return (struct cost){first.cycles + second.cycles, first.latency + second.latency};
}

static bool is_folded(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    return opcode == LLVMPHI || opcode == LLVMBitCast || opcode == LLVMFreeze ||
           opcode == LLVMAddrSpaceCast || opcode == LLVMGetElementPtr || opcode == LLVMExtractValue;
}

/* `unit` is the target's scalar or its vector costs. */
static struct cost unit_cost(const struct model *model, const struct arithmetic_costs *unit,
                             LLVMValueRef instruction)
{
    if (is_folded(instruction))
        return (struct cost){0, 0};
    switch (ir_opcode(instruction)) {
    case LLVMLoad:
        return unit->load;
    case LLVMStore:
        return unit->store;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return points_into_local_memory(ir_address(instruction)) ? then(unit->load, unit->store)
                                                                 : atomic_cost;
    case LLVMFDiv:
        return unit->real_divide;
    case LLVMMul:
        return LLVMIsAConstant(LLVMGetOperand(instruction, 1)) && unit == &model->costs->scalar
                   ? unit->integer
                   : unit->multiply;
    case LLVMCall:
        if (ir_calls(instruction, "llvm.sqrt."))
            return unit->root;
        if (intrinsic_has(instruction, TRAIT_NATIVE))
            return times(unit->real, 2);
        if (!ir_calls(instruction, "llvm."))
            return call_cost;
        break;
    default:
        /* By a constant, it is a multiplication and shifts. */
        if (ir_is_division(instruction))
            return bridge_is_speculatable(instruction)
                       ? then(times(unit->multiply, 2), unit->integer)
                       : model->costs->divide;
    }
    return ir_is_float(LLVMTypeOf(instruction)) && !LLVMIsASelectInst(instruction) ? unit->real
                                                                                   : unit->integer;
}

static struct cost scalar_cost(const struct model *model, LLVMValueRef instruction)
{
    return unit_cost(model, &model->costs->scalar, instruction);
}

/* The registers that one part of a value takes, with those that are joined to it. */
static double registers_of(const struct model *model, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMTypeIsSized(type))
        return 1;
    double bits = (double)ir_bits(&model->kernel->ir, type) * model->tile.lanes *
                  tile_joined_parts(model->tile);
    return fmax(1, bits / model->kernel->target->vector_bits);
}

/* Rows that agree share their registers. */
static double parts_of(const struct model *model, struct shape shape)
{
    return (double)(shape.rows_differ ? tile_width(model->tile) : model->tile.columns) /
           model->tile.lanes;
}

/* The same for arithmetic, in which parts may share a register. */
static double joined_parts_of(const struct model *model, struct shape shape)
{
    return ceil(parts_of(model, shape) / tile_joined_parts(model->tile));
}

/* How much longer an access for each lane takes than the caches' best. */
static double lane_penalty(const struct model *model, const struct access *access)
{
    LLVMValueRef address = ir_address(access->leader);
    const struct node *loop = flow_node(model->shapes->flow, access->leader)->parent->node;
    /* Inactive lanes still cost a load each in a divergent loop, and the active ones miss the
     * caches. */
    double penalty = loop && route_of(model->shapes, loop)->is_divergent ? 1.2 : 1;
    /* In a row scan each lane reads its own memory, and the caches follow only so many streams. */
    if (loop && access->length * access->bytes >= 8 &&
        step_of(model->kernel, loop->loop, address).kind == STEP_CONSTANT)
        penalty *= fmax(1, parts_of(model, shape_of(model->shapes, address)) * model->tile.lanes /
                               most_row_scans);
    return penalty;
}

/* Of a whole access group, for one part. */
static struct cost form_cost(const struct model *model, const struct access *access, enum form form)
{
    const struct costs *costs = model->costs;
    bool stores = LLVMIsAStoreInst(access->leader);
    double registers =
        fmax(1, 8.0 * access->bytes * model->tile.lanes / model->kernel->target->vector_bits);
    double words = model->tile.lanes * 32.0 / model->kernel->target->vector_bits;
    struct cost plain = stores ? costs->vector.store : costs->vector.load;
    struct cost masked = stores ? costs->masked_store : costs->masked_load;
    struct cost reversal = times(costs->shuffle, access->pattern == ACCESS_REVERSED);
    bool is_dense = access->pattern == ACCESS_INTERLEAVED && form != FORM_EVERY_LANE;
    double fields = is_dense ? (double)shape_of(model->shapes, ir_address(access->leader)).stride /
                                   access->bytes
                             : access->length;
    struct cost transposition =
        times(costs->shuffle, access->is_packed ? 0 : access->length * log2(fields) * registers);
    switch (form) {
    case FORM_MASKED:
        return times(then(masked, reversal), registers);
    case FORM_PADDED:
        plain = stores ? then(times(costs->vector.load, 2), plain) : plain;
        /* fall through */
    case FORM_SCALAR:
    case FORM_VECTOR:
        return times(then(plain, reversal), registers);
    case FORM_MASKED_TRANSPOSED:
        return then(times(then(masked, costs->shuffle), fields * registers), transposition);
    case FORM_TRANSPOSED:
        if (is_dense)
            return then(times(plain, fields * registers), transposition);
        /* fall through */
    case FORM_EVERY_LANE:
        /* Lanes a constant distance apart need no offsets taken out of a register. */
        words *= form == FORM_TRANSPOSED && access->pattern == ACCESS_SPACED ? 0.6 : 1;
        return then(times(stores ? costs->lane_stores : costs->lane_loads,
                          words * lane_penalty(model, access)),
                    transposition);
    case FORM_GATHER:
        return times(stores ? costs->scatter : costs->gather,
                     words * access->length * lane_penalty(model, access));
    case FORM_SHUFFLED:
        return (struct cost){0.6 * access->fixed->window_count +
                                 2 * access->length * costs->shuffle.cycles,
                             costs->lane_loads.latency};
    case FORM_TABLE:
        words /= access->table.is_by_bytes ? tile_width(model->tile) / 16.0 : 1;
        return times(
            then(costs->shuffle, costs->vector.integer),
            words * (table_registers(model->kernel->target, access->table) + (access->bytes < 4)));
    default:
        return (struct cost){2.0 * model->tile.lanes * access->length, 2.0 * model->tile.lanes};
    }
}

/* Guards are taken to hold, and masks to be full half of the time. */
static struct cost access_cost(const struct model *model, LLVMValueRef instruction)
{
    const struct access *access = map_get(&model->accesses, instruction);
    const struct node *node = flow_node(model->shapes->flow, instruction);
    struct forms forms = forms_of(model->shapes, access, node_has_all_lanes(model->shapes, node));
    struct cost cost = form_cost(model, access, forms.fast ? forms.fast : forms.general);
    if (forms.needs_all_lanes)
        cost.cycles = (cost.cycles + form_cost(model, access, forms.general).cycles) / 2;
    return times(cost, access->leader == instruction);
}

static bool goes_lane_by_lane(const struct model *model, LLVMValueRef instruction)
{
    return !LLVMIsAPHINode(instruction) && !has_vector_form(model->shapes, instruction);
}

static struct cost vector_cost(const struct model *model, LLVMValueRef instruction)
{
    const struct costs *costs = model->costs;
    struct cost one = scalar_cost(model, instruction);
    struct cost across_lanes =
        times(then(costs->shuffle, costs->vector.integer), log2(model->tile.lanes));
    if (combined_atomic(model->shapes, instruction))
        return then(across_lanes, times(one, 1.0 / tile_parts(model->tile)));
    if (intrinsic_has(instruction, TRAIT_SUB_GROUP))
        return across_lanes;
    bool is_long = LLVMTypeOf(instruction) == model->kernel->ir.i64;
    if (goes_lane_by_lane(model, instruction) ||
        (is_long && ir_is_division(instruction) &&
         (!model->kernel->target->converts_longs || bridge_is_speculatable(instruction))))
        return times(then(one, (struct cost){1, 0}), model->tile.lanes);
    double registers = registers_of(model, instruction);
    if (LLVMGetNumOperands(instruction))
        registers = fmax(registers, registers_of(model, LLVMGetOperand(instruction, 0)));
    if (is_long && ir_opcode(instruction) == LLVMMul)
        return times(costs->long_multiply, registers);
    if (is_long && ir_is_division(instruction))
        return times(then(then(costs->vector.real_divide, (struct cost){6, 30}),
                          times(costs->long_multiply, 3)),
                     registers);
    /* Through doubles, of which a register holds half as many. */
    if (ir_is_division(instruction) && !bridge_is_speculatable(instruction))
        return times(then(costs->vector.real_divide, costs->vector.real), 2 * registers);
    return times(unit_cost(model, &costs->vector, instruction), registers);
}

static struct cost check_cost(const struct model *model, LLVMValueRef call)
{
    struct shape shape = shape_of(model->shapes, LLVMGetOperand(call, 0));
    return (struct cost){
        shape.is_varying && !model->is_scalar ? 1 + parts_of(model, shape) / 2 : 0.5, 0};
}

/* An instruction of one work-item may still have a vector type. */
static struct cost item_cost(const struct model *model, LLVMValueRef instruction)
{
    struct cost cost = scalar_cost(model, instruction);
    cost.cycles *= registers_of(
        model, LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction);
    return cost;
}

/* A load can fill all lanes by itself. */
static bool needs_broadcast(const struct model *model, LLVMValueRef scalar)
{
    FOR_USERS(user, scalar)
        if (!LLVMIsALoadInst(scalar) && !LLVMIsAGetElementPtrInst(user) &&
            ir_address_operand(user) < 0 && shape_of(model->shapes, user).is_varying &&
            !LLVMIsATerminatorInst(user))
            return true;
    return false;
}

static struct cost cost_of(const struct model *model, LLVMValueRef instruction)
{
    if (ir_calls(instruction, "llvm.prefetch") || intrinsic_is(instruction, INTRINSIC_SAME_TRIPS) ||
        intrinsic_is(instruction, INTRINSIC_LOCKSTEP) ||
        intrinsic_is(instruction, INTRINSIC_LANES_MAY_MEET) ||
        (LLVMIsAFenceInst(instruction) && LLVMIsAtomicSingleThread(instruction)))
        return (struct cost){0, 0};
    if (intrinsic_is(instruction, INTRINSIC_CHECK))
        return check_cost(model, instruction);
    if (model->is_scalar || (LLVMIsAFenceInst(instruction) && model->kernel->facts.checks_groups))
        return item_cost(model, instruction);
    struct shape shape = shape_of(model->shapes, instruction);
    bool accesses = LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction);
    if (LLVMIsAStoreInst(instruction))
        shape = (struct shape){
            .is_varying = !shape_is_uniform(shape_of(model->shapes, ir_address(instruction))),
            .rows_differ = true};
    struct cost cost = !shape.is_varying ? scalar_cost(model, instruction)
                       : accesses        ? access_cost(model, instruction)
                                         : vector_cost(model, instruction);
    if (!shape.is_varying && needs_broadcast(model, instruction))
        cost.cycles += 1;
    /* A row with no lane on is sent elsewhere. */
    if (accesses && !shape.is_varying && shape.rows_differ &&
        !node_has_all_lanes(model->shapes, flow_node(model->shapes->flow, instruction)))
        cost.cycles += 2 * model->costs->scalar.integer.cycles;
    /* Each part that is loaded or stored apart is also put into its register, or taken out. */
    if (accesses && (shape.is_varying || shape.rows_differ) && !model->is_scalar)
        cost.cycles +=
            (1 - 1.0 / tile_joined_parts(model->tile)) * model->costs->vector.integer.cycles;
    if (shape.is_varying)
        cost.cycles *= accesses || goes_lane_by_lane(model, instruction)
                           ? parts_of(model, shape)
                           : joined_parts_of(model, shape);
    else
        cost.cycles *= (shape.rows_differ ? model->tile.rows : 1) * (shape.is_guarded ? 2 : 1);
    return cost;
}

static struct chains extend_chains(struct model *model, const struct node *node,
                                   LLVMValueRef instruction, double latency)
{
    struct chains *chains =
        map_ensure(&model->kernel->arena, &model->chains, instruction, sizeof *chains);
    *chains = (struct chains){node->parent, 0, -INFINITY};
    if (LLVMIsAPHINode(instruction) && node->index == 0) {
        if (shape_of(model->shapes, instruction).is_varying)
            chains->carried = 0;
    } else {
        for (unsigned i = 0; i < ir_operand_count(instruction); i++) {
            const struct chains *operand = map_get(&model->chains, LLVMGetOperand(instruction, i));
            if (operand && operand->loop == node->parent) {
                chains->any = fmax(chains->any, operand->any + latency);
                chains->carried = fmax(chains->carried, operand->carried + latency);
            }
        }
    }
    return *chains;
}

static double carried_latency(const struct model *model, const struct loop *loop)
{
    double latency = 0;
    FOR_PHIS(phi, loop->node->block) {
        const struct chains *chains = map_get(&model->chains, ir_incoming(phi, loop_latch(loop)));
        if (chains && chains->loop == loop)
            latency = fmax(latency, chains->carried);
    }
    return latency;
}

/* The vector registers that a value takes. A mask is as large as its lanes, or has its own
 * register. */
static double room_for(const struct model *model, LLVMValueRef value)
{
    struct shape shape = shape_of(model->shapes, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!shape.is_varying || !LLVMTypeIsSized(type) || LLVMIsAGetElementPtrInst(value) ||
        (type == model->kernel->ir.i1 && model->kernel->target->has_mask_registers))
        return 0;
    return joined_parts_of(model, shape) * registers_of(model, value);
}

/* Goes backwards through a loop, and charges for each value that is made while too many are live.
 * Values from outside a loop are left out: reading them from memory is nearly free. */
static double spill_cycles(const struct model *model, const struct loop *loop)
{
    const struct flow *flow = model->shapes->flow;
    struct arena *arena = &model->kernel->arena;
    struct map is_live = {0};
    struct list order = {0};
    FOR_OWN_INSTRUCTIONS(instruction, loop)
        list_append(arena, &order, instruction);
    /* A divergent loop has its mask, and a value to leave with. */
    double live =
        2 + (loop->node && !model->is_scalar && route_of(model->shapes, loop->node)->is_divergent
                 ? 2 * tile_parts(model->tile)
                 : 0);
    if (loop->node)
        FOR_PHIS(phi, loop->node->block) {
            map_put(arena, &is_live, ir_incoming(phi, loop_latch(loop)), phi);
            live += room_for(model, phi);
        }
    double registers = model->kernel->target->vector_registers;
    /* Once the carried values leave no room for others, they pass through memory in each round. */
    double cycles = model->is_scalar || !loop->node ? 0 : 2 * fmax(0, live - registers + 2);
    for (unsigned i = order.count; i-- > 0;) {
        LLVMValueRef instruction = order.items[i];
        if (LLVMIsAPHINode(instruction) && !flow_node(flow, instruction)->index)
            break;
        double room = room_for(model, instruction);
        cycles += flow_node(flow, instruction)->probability * room * fmax(0, 1 - registers / live);
        live -= map_get(&is_live, instruction) ? room : 0;
        FOR_OPERANDS(operand, instruction) {
            if (LLVMIsAInstruction(operand) && flow_node(flow, operand)->parent == loop &&
                !map_get(&is_live, operand)) {
                map_put(arena, &is_live, operand, operand);
                live += room_for(model, operand);
            }
        }
    }
    return 1.3 * cycles;
}

static double branch_cycles(const struct model *model, const struct node *node)
{
    if (!route_of(model->shapes, node)->is_divergent)
        return node->edges.count > 1 ? 0.5 : 0;
    return model->is_scalar ? 0.1 * misprediction_cycles : 1.5 + 1.2 * tile_parts(model->tile);
}

/* How often a node runs in one round of its loop. For a tile, one lane is enough. */
static double likelihood(const struct model *model, const struct node *node)
{
    if (model->is_scalar || !route_of(model->shapes, node)->skip)
        return node->probability;
    return 1 - pow(1 - fmin(node->probability, 1), log2(tile_width(model->tile)));
}

static bool is_irregular(const struct model *model, const struct node *node,
                         LLVMValueRef instruction)
{
    const struct access *access = map_get(&model->accesses, instruction);
    bool is_repeated = node->parent->depth || model->shapes->flow->loops.count == 1;
    return is_repeated &&
           (route_of(model->shapes, node)->is_divergent || LLVMIsAAtomicRMWInst(instruction) ||
            (access && access->pattern >= ACCESS_SPACED && access->pattern != ACCESS_TABLE));
}

static double round_cycles(struct model *model, const struct loop *loop);

/* What LLVM's own vectorizer gains on a loop of scalar code. It needs contiguous accesses, and may
 * not reorder floating-point sums. */
static double loop_vectorizer_gain(const struct model *model, const struct loop *loop)
{
    const struct ir *ir = &model->kernel->ir;
    uint64_t smallest = UINT64_MAX;
    if (loop->nodes.count != 2 || !loop_is_innermost(loop) || (loop->trips && loop->trips < 16))
        return 1;
    FOR_INSTRUCTIONS(instruction, loop->node->block) {
        if (ir_is_plain_access(instruction)) {
            struct step step = step_of(model->kernel, loop, ir_address(instruction));
            uint64_t bytes = ir_bytes(ir, ir_access_type(instruction));
            if (step.kind != STEP_CONSTANT || (step.constant && (uint64_t)step.constant != bytes))
                return 1;
            smallest = step.constant && bytes < smallest ? bytes : smallest;
        } else if (bridge_writes_memory(instruction)) {
            return 1;
        } else if (LLVMIsAPHINode(instruction) &&
                   step_of(model->kernel, loop, instruction).kind == STEP_IRREGULAR) {
            LLVMValueRef next = ir_incoming(instruction, loop->node->block);
            bool is_exact = !ir_is_float(LLVMTypeOf(next)) ||
                            kernel_has_flag(model->kernel, WEFT_VARIANT_RELAXED_MATH);
            if (!is_exact || LLVMGetNextUse(LLVMGetFirstUse(instruction)))
                return 1;
        }
    }
    return smallest == UINT64_MAX ? 1
                                  : model->kernel->target->vector_bits /
                                        (smallest < 4 ? 32.0 : 16.0 * (double)smallest);
}

static double loop_cycles(struct model *model, const struct node *node)
{
    double trips = node->loop->weight / node->parent->weight;
    if (model->is_scalar)
        trips /= loop_vectorizer_gain(model, node->loop);
    if (!route_of(model->shapes, node)->is_divergent)
        return trips * round_cycles(model, node->loop);
    /* A tile stays as long as its slowest lane. */
    return trips * (1 + 0.1 * log2(tile_width(model->tile))) * round_cycles(model, node->loop) +
           misprediction_cycles;
}

static double round_cycles(struct model *model, const struct loop *loop)
{
    double cycles = 1, longest = 0, inner = 0;
    FOR_EACH(const struct node *, node, loop->nodes) {
        if (node_is_end(node))
            break;
        double probability = likelihood(model, node);
        if (node->loop) {
            inner += probability * loop_cycles(model, node);
            continue;
        }
        cycles += probability * branch_cycles(model, node);
        FOR_INSTRUCTIONS(instruction, node->block) {
            model->estimate.bails_out |= shapes_bail_out_at(model->shapes, instruction);
            model->estimate.is_irregular |= is_irregular(model, node, instruction);
            if (LLVMIsATerminatorInst(instruction))
                continue;
            struct cost cost = cost_of(model, instruction);
            cycles += probability * cost.cycles;
            /* Most instructions take a third of a cycle, but a division is one however long it
             * takes. */
            model->estimate.instructions +=
                3 * fmin(cost.cycles / fmax(1, scalar_cost(model, instruction).cycles),
                         tile_width(model->tile));
            longest = fmax(longest,
                           extend_chains(model, node, instruction, probability * cost.latency).any);
        }
    }
    cycles += spill_cycles(model, loop);
    double carried = loop->node ? carried_latency(model, loop) : 0;
    model->estimate.is_latency_bound |= carried > 1.25 * cycles;
    /* Where throughput and a chain take about as long, the CPU's scheduler cannot hide either
     * fully. */
    cycles = cbrt(pow(cycles, 3) + pow(longest * fmin(1, cycles / window_cycles), 3));
    return fmax(cycles, carried) + inner;
}

struct estimate estimate_tile(struct kernel *kernel, const struct flow *flow, struct tile tile,
                              bool speculates)
{
    struct model model = {.kernel = kernel,
                          .costs = kernel->target->costs,
                          .tile = tile,
                          .is_scalar = tile.lanes == 1};
    model.shapes =
        shapes_analyse(kernel, flow, model.is_scalar ? (struct tile){0} : tile, speculates);
    if (!model.is_scalar) {
        model.accesses = find_accesses(model.shapes);
        find_packs(model.shapes, &model.accesses);
    }
    model.estimate.cycles = round_cycles(&model, flow->top) / tile_width(tile);
    return model.estimate;
}
