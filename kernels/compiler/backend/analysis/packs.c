/* Grows packs from the stores up through their operands, as in Larsen and Amarasinghe, "Exploiting
 * Superword Level Parallelism", PLDI 2000. Those that touch are kept or dropped together. */
#include "kernels/compiler/backend/analysis/packs.h"

#include "kernels/compiler/backend/analysis/forms.h"
#include "kernels/compiler/ir/bridge.h"

#include <math.h>
#include <string.h>

struct pack {
    struct membership set; /* of all that touch; its leader has their gain */
    LLVMValueRef members[MOST_FIELDS];
    unsigned length;
    double gain; /* in shuffles; minus infinity if packing would be wrong */
    struct list outside_operands;
};

struct search {
    const struct shapes *shapes;
    const struct map *accesses;
    struct arena *arena;
    struct list packs;
    struct map pack_of, packed_uses;
};

static void join(struct pack *one, struct pack *other)
{
    one = set_leader(&one->set);
    other = set_leader(&other->set);
    if (one != other) {
        other->set.joined = &one->set;
        one->gain += other->gain;
    }
}

static void add_gain(struct pack *pack, double gain)
{
    pack = set_leader(&pack->set);
    pack->gain += gain;
}

static struct pack *pack_for(struct search *search, const LLVMValueRef *members, unsigned length)
{
    struct pack *pack = map_get(&search->pack_of, members[0]);
    if (pack && pack->length == length && !memcmp(pack->members, members, length * sizeof *members))
        return pack;
    pack = ARENA_NEW(search->arena, struct pack, 1);
    pack->length = length;
    bool overlaps = false;
    for (unsigned m = 0; m < length; m++) {
        struct pack *other = map_get(&search->pack_of, pack->members[m] = members[m]);
        if (other)
            join(pack, other);
        else
            map_put(search->arena, &search->pack_of, members[m], pack);
        overlaps |= other != NULL;
    }
    if (overlaps)
        add_gain(pack, -INFINITY);
    else
        list_append(search->arena, &search->packs, pack);
    return pack;
}

/* Whether it moves whole structures, with no gap in or between them once they are in registers. */
static bool may_be_packed(const struct shapes *shapes, const struct access *access)
{
    return access->length > 1 && access_has_fields(access, 0, access->length) &&
           (access->pattern == ACCESS_INTERLEAVED
                ? shape_of(shapes, ir_address(access->leader)).stride ==
                      (int64_t)access->length * access->bytes
                : access_fills_pieces(access));
}

/* Masks are for work-items, so nothing that needs one is packed. */
static bool is_alike(const struct search *search, const struct pack *pack)
{
    const struct shapes *shapes = search->shapes;
    LLVMValueRef first = pack->members[0];
    const struct access *access = map_get(search->accesses, first);
    if (access)
        return may_be_packed(shapes, access) && access->length == pack->length &&
               !memcmp(access->fields, pack->members, pack->length * sizeof(LLVMValueRef));
    for (unsigned m = 0; m < pack->length; m++)
        if (LLVMGetInstructionParent(pack->members[m]) != LLVMGetInstructionParent(first) ||
            !bridge_is_same_operation(first, pack->members[m]) ||
            (ir_is_division(first) && !bridge_is_speculatable(pack->members[m])))
            return false;
    if (ir_member_count(LLVMTypeOf(first)) || ir_is_kind(LLVMTypeOf(first), LLVMPointerTypeKind))
        return false;
    if (LLVMIsAPHINode(first))
        return !route_of(shapes, flow_node(shapes->flow, first))->is_join;
    return has_vector_form(shapes, first);
}

/* A member's operand that answers to one of the first member's. */
static LLVMUseRef use_by(const struct pack *pack, unsigned member, unsigned operand)
{
    LLVMValueRef first = pack->members[0], user = pack->members[member];
    unsigned own = LLVMIsAPHINode(first) ? 0 : operand;
    while (LLVMIsAPHINode(first) &&
           LLVMGetIncomingBlock(user, own) != LLVMGetIncomingBlock(first, operand))
        own++;
    return LLVMGetOperandUse(user, own);
}

/* Each member then needs all the values. */
static bool precedes_members(const struct pack *pack, LLVMValueRef value)
{
    for (unsigned m = 0; m < pack->length; m++)
        if (!LLVMIsAPHINode(pack->members[m]) && bridge_comes_later(value, pack->members[m]))
            return false;
    return true;
}

static double weight_of(const struct search *search, LLVMValueRef instruction)
{
    return flow_node(search->shapes->flow, instruction)->parent->weight;
}

static void follow_operand(struct search *search, struct pack *pack, unsigned index)
{
    LLVMValueRef first = pack->members[0];
    struct outside_operand operand = {.length = pack->length, .is_shared = true};
    bool are_varying = true, are_at_hand = true;
    for (unsigned m = 0; m < pack->length; m++) {
        LLVMValueRef value = operand.values[m] = LLVMGetUsedValue(use_by(pack, m, index));
        struct shape shape = shape_of(search->shapes, value);
        operand.is_shared &= value == operand.values[0];
        are_varying &= shape.is_varying && LLVMIsAInstruction(value);
        are_at_hand &= shape_is_exact(shape) && !shape.stride && precedes_members(pack, value);
    }
    if (are_varying && !operand.is_shared) {
        join(pack, pack_for(search, operand.values, pack->length));
        for (unsigned m = 0; m < pack->length; m++)
            map_put(search->arena, &search->packed_uses, use_by(pack, m, index), pack);
        return;
    }
    /* A phi could share its variable with another, and some operands must stay scalar. */
    bool needs_lanes = !LLVMIsAStoreInst(first) && !ir_member_count(LLVMTypeOf(operand.values[0]));
    bool is_allowed = operand.is_shared ? are_at_hand || !LLVMIsAPHINode(first)
                                        : are_at_hand && !(LLVMIsASelectInst(first) && !index) &&
                                              !intrinsic_has(first, TRAIT_NATIVE) &&
                                              !(LLVMIsACallInst(first) &&
                                                bridge_operand_stays_scalar(first, index));
    if (!needs_lanes || !is_allowed)
        add_gain(pack, -INFINITY);
    if (operand.is_shared && are_at_hand)
        return;
    add_gain(pack, -weight_of(search, first) * (operand.is_shared ? pack->length / 2.0 : 0));
    for (operand.member = 0; operand.member < pack->length; operand.member++) {
        struct outside_operand *copy = ARENA_NEW(search->arena, struct outside_operand, 1);
        *copy = operand;
        copy->use = use_by(pack, operand.member, index);
        list_append(search->arena, &pack->outside_operands, copy);
    }
}

static void follow(struct search *search, struct pack *pack)
{
    LLVMValueRef first = pack->members[0];
    bool is_access = map_get(search->accesses, first);
    if (!is_alike(search, pack)) {
        add_gain(pack, -INFINITY);
        return;
    }
    if (is_access)
        add_gain(pack, weight_of(search, first) * pack->length * log2(pack->length));
    unsigned count = is_access ? LLVMIsAStoreInst(first) != NULL : ir_operand_count(first);
    for (unsigned index = 0; index < count; index++)
        follow_operand(search, pack, index);
}

static bool is_seen_outside(const struct search *search, const struct pack *pack)
{
    for (unsigned m = 0; m < pack->length; m++)
        for (LLVMUseRef use = LLVMGetFirstUse(pack->members[m]); use; use = LLVMGetNextUse(use))
            if (!map_get(&search->packed_uses, use))
                return true;
    return false;
}

struct map find_packs(const struct shapes *shapes, const struct map *accesses)
{
    struct search search = {shapes, accesses, .arena = &shapes->kernel->arena};
    struct map operands = {0};
    FOR_BODY(store, shapes->flow->function) {
        const struct access *access = LLVMIsAStoreInst(store) ? map_get(accesses, store) : NULL;
        if (access && access->leader == store && may_be_packed(shapes, access))
            pack_for(&search, access->fields, access->length);
    }
    for (unsigned i = 0; i < search.packs.count; i++)
        follow(&search, search.packs.items[i]);
    FOR_EACH(struct pack *, pack, search.packs)
        add_gain(pack, is_seen_outside(&search, pack) ? -INFINITY : 0);
    FOR_EACH(struct pack *, pack, search.packs) {
        struct access *access = map_get(accesses, pack->members[0]);
        if (((struct pack *)set_leader(&pack->set))->gain <= 0)
            continue;
        if (access)
            access->is_packed = true;
        FOR_EACH(struct outside_operand *, operand, pack->outside_operands)
            map_put(search.arena, &operands, operand->use, operand);
    }
    return operands;
}
