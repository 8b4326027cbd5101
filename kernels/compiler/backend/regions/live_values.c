/* A value that is live across a barrier is recomputed if that is cheap, kept once for the group if
 * it is uniform, and otherwise kept in the work-item's private memory. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/explain/notes.h"
#include "kernels/compiler/backend/regions/barriers.h"
#include "kernels/compiler/backend/regions/private.h"
#include "kernels/compiler/ir/bridge.h"

enum { MOST_RECOMPUTED_DEPTH = 10 };

enum recomputation { UNDECIDED, KEEP, FROM_KEPT_OPERANDS, FROM_IDS };

struct value {
    /* Values that are joined by phis share slots, which saves copying from one to another. */
    struct membership web;
    struct list web_slots; /* in the web's leader */
    enum recomputation recomputation;
    LLVMValueRef variable; /* holds its latest copy, if it crosses a barrier */
    struct slot *slot;
    unsigned crossings; /* the barriers that it is live at */
};

static struct value *facts_of(struct cutter *cutter, LLVMValueRef value)
{
    return map_ensure(&cutter->kernel->arena, &cutter->values, value, sizeof(struct value));
}

static void join_webs(struct cutter *cutter, LLVMValueRef phi)
{
    struct membership *web = set_leader(&facts_of(cutter, phi)->web);
    FOR_OPERANDS(operand, phi) {
        struct membership *other =
            LLVMIsAInstruction(operand) ? set_leader(&facts_of(cutter, operand)->web) : web;
        if (other != web)
            other->joined = web;
    }
}

static bool is_uniform(const struct cutter *cutter, LLVMValueRef value)
{
    return cutter->shapes && shape_is_uniform(shape_of(cutter->shapes, value));
}

/* Other memory may have changed by the time the barrier is passed. */
static bool is_cheap(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return points_into_parameter(ir_address(instruction), PARAMETER_ARGUMENTS) ||
               points_into_parameter(ir_address(instruction), PARAMETER_RANGE) ||
               points_into_parameter(ir_address(instruction), PARAMETER_CONTEXT);
    if (LLVMIsAPHINode(instruction) || ir_is_float(LLVMTypeOf(instruction)))
        return false;
    return !LLVMIsACallInst(instruction) ? ir_address_operand(instruction) < 0
                                         : bridge_is_speculatable(instruction);
}

static enum recomputation recomputation_of(struct cutter *cutter, LLVMValueRef value,
                                           unsigned depth)
{
    if (!LLVMIsAInstruction(value))
        return FROM_IDS;
    struct value *facts = facts_of(cutter, value);
    if (facts->recomputation)
        return facts->recomputation;
    if (depth > MOST_RECOMPUTED_DEPTH || !is_cheap(value))
        return facts->recomputation = KEEP;
    bool from_ids = true;
    FOR_OPERANDS(operand, value)
        from_ids &=
            recomputation_of(cutter, operand, depth + 1) == FROM_IDS || is_uniform(cutter, operand);
    /* An index is smaller than the address made from it, and leaves the object in sight. */
    LLVMOpcode opcode = ir_opcode(value);
    bool widens = opcode == LLVMGetElementPtr || opcode == LLVMSExt || opcode == LLVMZExt;
    return facts->recomputation = from_ids ? FROM_IDS : widens ? FROM_KEPT_OPERANDS : KEEP;
}

static LLVMTypeRef kept_type(const struct ir *ir, LLVMTypeRef type)
{
    if (!ir_is_kind(type, LLVMIntegerTypeKind) || LLVMGetIntTypeWidth(type) > 64)
        return type;
    return LLVMGetIntTypeWidth(type) > 32 ? ir->i64 : ir->i32;
}

struct slot *slot_create(struct kernel *kernel, LLVMTypeRef type, bool uniform)
{
    struct slot *slot = ARENA_NEW(&kernel->arena, struct slot, 1);
    uint64_t bytes = ir_bytes(&kernel->ir, type);
    uint64_t alignment = LLVMABIAlignmentOfType(kernel->ir.layout, type);
    slot->is_uniform = uniform;
    if (uniform) {
        slot->offset = round_up(kernel->memory.state_bytes, alignment);
        kernel->memory.state_bytes = slot->offset + bytes;
    } else {
        slot->offset = private_reserve(kernel, bytes, alignment);
    }
    return slot;
}

/* Any slot that is free at this barrier will do: a region restores all it needs before it saves. */
static struct slot *choose_slot(struct cutter *cutter, const struct barrier *barrier,
                                LLVMValueRef value, LLVMTypeRef type)
{
    struct value *facts = facts_of(cutter, value), *web = set_leader(&facts->web);
    bool uniform = is_uniform(cutter, value);
    FOR_EACH(struct slot *, slot, web->web_slots)
        if ((!facts->slot || facts->slot->taken_at == barrier) && slot->is_uniform == uniform)
            facts->slot = slot;
    if (!facts->slot || facts->slot->taken_at == barrier) {
        facts->slot = slot_create(cutter->kernel, type, uniform);
        list_append(&cutter->kernel->arena, &web->web_slots, facts->slot);
    }
    facts->slot->taken_at = barrier;
    return facts->slot;
}

static LLVMValueRef slot_address(struct kernel *kernel, const struct slot *slot, LLVMTypeRef type,
                                 enum parameter state)
{
    if (!slot->is_uniform)
        return private_address(kernel, slot->offset, ir_bytes(&kernel->ir, type));
    return ir_offset_constant(&kernel->ir, kernel_parameter(kernel, state), (int64_t)slot->offset);
}

void slot_save(struct kernel *kernel, const struct slot *slot, LLVMValueRef value)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef address = slot_address(kernel, slot, LLVMTypeOf(value), PARAMETER_STATE_OUT);
    LLVMValueRef store = LLVMBuildStore(ir->builder, value, address);
    ir_mark(ir, store, SAVE_METADATA);
    ir_mark(ir, store, INTERLEAVED_METADATA);
}

LLVMValueRef slot_load(struct kernel *kernel, const struct slot *slot, LLVMTypeRef type)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef load =
        LLVMBuildLoad2(ir->builder, type, slot_address(kernel, slot, type, PARAMETER_STATE_IN), "");
    if (kernel_has_flag(kernel, WEFT_VARIANT_EXPLAIN))
        ir_mark(ir, load, RESTORE_METADATA);
    return load;
}

static LLVMValueRef keep(struct cutter *cutter, const struct barrier *barrier, LLVMValueRef value)
{
    struct ir *ir = &cutter->kernel->ir;
    LLVMTypeRef type = LLVMTypeOf(value), kept = kept_type(ir, type);
    const struct slot *slot = choose_slot(cutter, barrier, value, kept);
    note_kept_value(cutter->kernel, barrier->resumed, value, slot->is_uniform);
    ir_before(ir, LLVMGetBasicBlockTerminator(barrier->before));
    slot_save(cutter->kernel, slot, ir_resize(ir, value, kept));
    ir_before(ir, barrier->resumed);
    return ir_resize(ir, slot_load(cutter->kernel, slot, kept), type);
}

/* Saving and restoring each value at each barrier would take quadratic time where there are many of
 * both. Then one that crosses several gets a slot to itself, which is written just once. */
static bool stays_in_slot(struct cutter *cutter, LLVMValueRef value)
{
    enum { MOST_CROSSINGS = 1500, SEVERAL = 4 };
    struct value *facts = facts_of(cutter, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    if (cutter->crossing_count <= MOST_CROSSINGS || facts->crossings < SEVERAL ||
        kept_type(&cutter->kernel->ir, type) != type || recomputation_of(cutter, value, 0) != KEEP)
        return false;
    if (!facts->slot) {
        facts->slot = slot_create(cutter->kernel, type, false);
        list_append(&cutter->kernel->arena, &cutter->crossing, value);
    }
    return true;
}

static LLVMValueRef restore(struct cutter *cutter, struct barrier *barrier, LLVMValueRef value)
{
    struct kernel *kernel = cutter->kernel;
    LLVMValueRef copy = LLVMIsAInstruction(value) ? map_get(&barrier->restored, value) : value;
    if (copy)
        return copy;
    if (stays_in_slot(cutter, value)) {
        ir_before(&kernel->ir, barrier->resumed);
        return slot_load(kernel, facts_of(cutter, value)->slot, LLVMTypeOf(value));
    }
    if (recomputation_of(cutter, value, 0) == KEEP) {
        copy = keep(cutter, barrier, value);
    } else {
        LLVMValueRef *operands = ARENA_NEW(&kernel->arena, LLVMValueRef, ir_operand_count(value));
        for (unsigned i = 0; i < ir_operand_count(value); i++)
            operands[i] = restore(cutter, barrier, LLVMGetOperand(value, i));
        ir_before(&kernel->ir, barrier->resumed);
        copy = ir_copy(&kernel->ir, value, operands);
    }
    struct value *facts = facts_of(cutter, value);
    if (!facts->variable) {
        facts->variable = ir_variable(&kernel->ir, LLVMTypeOf(value));
        list_append(&kernel->arena, &cutter->crossing, value);
    }
    ir_set(&kernel->ir, facts->variable, copy);
    map_put(&kernel->arena, &barrier->restored, value, copy);
    return copy;
}

/* Where an operand is read: for a phi, at the end of the block that it comes from. */
static LLVMValueRef place_of_use(LLVMValueRef user, unsigned operand)
{
    return LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, operand))
                                : user;
}

/* Goes back from each use to the definition. `visited` maps a block to the last value live in it.
 */
static void find_live_range(struct cutter *cutter, LLVMValueRef value, struct map *visited,
                            struct list *pending)
{
    struct arena *arena = &cutter->kernel->arena;
    FOR_USERS(user, value)
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == value)
                list_append(arena, pending, LLVMGetInstructionParent(place_of_use(user, i)));
    while (pending->count) {
        LLVMBasicBlockRef block = pending->items[--pending->count];
        if (block == LLVMGetInstructionParent(value) || map_get(visited, block) == value)
            continue;
        map_put(arena, visited, block, value);
        struct barrier *barrier = map_get(&cutter->barrier_before, block);
        if (barrier) {
            list_append(arena, &barrier->live, value);
            facts_of(cutter, value)->crossings++;
            cutter->crossing_count++;
        }
        FOR_USERS(branch, LLVMBasicBlockAsValue(block))
            list_append(arena, pending, LLVMGetInstructionParent(branch));
    }
}

/* Other blocks read a value from its variable or, if it has none, straight from its slot. */
static void read_from_memory(struct cutter *cutter, LLVMValueRef value)
{
    struct kernel *kernel = cutter->kernel;
    const struct value *facts = facts_of(cutter, value);
    struct list users = {0};
    struct map reads = {0}; /* a phi must get one value from each block */
    FOR_USERS(user, value)
        list_append(&kernel->arena, &users, user);
    FOR_EACH(LLVMValueRef, user, users)
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef place = place_of_use(user, i);
            if (LLVMGetOperand(user, i) != value ||
                LLVMGetInstructionParent(place) == LLVMGetInstructionParent(value))
                continue;
            if (!map_get(&reads, place)) {
                ir_before(&kernel->ir, place);
                map_put(&kernel->arena, &reads, place,
                        facts->variable ? ir_get(&kernel->ir, facts->variable)
                                        : slot_load(kernel, facts->slot, LLVMTypeOf(value)));
            }
            LLVMSetOperand(user, i, map_get(&reads, place));
        }
    ir_after(&kernel->ir, value);
    if (facts->variable)
        ir_set(&kernel->ir, facts->variable, value);
    else
        slot_save(kernel, facts->slot, value);
}

void carry_values(struct cutter *cutter)
{
    struct map visited = {0};
    struct list pending = {0};
    FOR_BODY(instruction, cutter->kernel->item) {
        find_live_range(cutter, instruction, &visited, &pending);
        if (LLVMIsAPHINode(instruction))
            join_webs(cutter, instruction);
    }
    FOR_EACH(struct barrier *, barrier, cutter->barriers)
        FOR_EACH(LLVMValueRef, value, barrier->live)
            if (!stays_in_slot(cutter, value))
                restore(cutter, barrier, value);
    FOR_EACH(LLVMValueRef, value, cutter->crossing)
        read_from_memory(cutter, value);
}
