/* Code for GPUs lets the 32 work-items of a warp exchange data in local memory with no barrier.
 * This marks each access that may see, or overwrite, what another work-item has done since the last
 * barrier. The marks keep LLVM from reordering such accesses as if one work-item were alone, and a
 * region with a mark runs whole warps as one tile, which makes each access before the next. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/owners.h"
#include "kernels/compiler/backend/lower/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

/* The own kinds keep to the work-item's elements. */
enum kind { READS, WRITES, UPDATES, OWN_READS, OWN_WRITES, KINDS };

/* Sets of local objects, for each kind of access. The last bit stands for all further objects. */
struct touched {
    uint64_t objects[KINDS];
};

struct search {
    struct kernel *kernel;
    struct list objects;       /* their offsets */
    int64_t element_bytes[64]; /* that the own accesses of each agree on */
    struct map before;         /* block -> struct touched, since the last barrier */
};

static uint64_t bit_of(struct search *search, LLVMValueRef offset)
{
    unsigned index = list_index(search->objects, offset);
    if (index == search->objects.count)
        list_append(&search->kernel->arena, &search->objects, offset);
    return UINT64_C(1) << (index < 63 ? index : 63);
}

static uint64_t objects_of(struct search *search, LLVMValueRef pointer)
{
    LLVMValueRef objects[BRIDGE_MOST];
    if (ir_space(pointer) != SPACE_LOCAL && ir_space(pointer) != SPACE_GENERIC)
        return 0;
    unsigned count = bridge_underlying_objects(pointer, objects);
    uint64_t set = 0, unknown = ir_space(pointer) == SPACE_LOCAL ? UINT64_MAX : 0;
    /* Lanes use the collectives' scratch one after another. */
    for (unsigned i = 0; i < count; i++)
        if (intrinsic_is(objects[i], INTRINSIC_LOCAL_OBJECT))
            set |= bit_of(search, LLVMGetOperand(objects[i], 0));
        else if (!intrinsic_is(objects[i], INTRINSIC_GROUP_SCRATCH))
            set |= unknown;
    return count ? set : unknown;
}

static bool is_own(struct search *search, LLVMValueRef access, uint64_t objects)
{
    int64_t bytes = own_element_bytes(search->kernel, access);
    for (; bytes && objects; objects &= objects - 1) {
        int64_t *agreed = &search->element_bytes[__builtin_ctzll(objects)];
        if (*agreed && *agreed != bytes)
            return false;
        *agreed = bytes;
    }
    return bytes;
}

static struct touched touched_by(struct search *search, LLVMValueRef instruction)
{
    struct touched touched = {0};
    if (LLVMIsAMemIntrinsic(instruction)) {
        touched.objects[WRITES] = objects_of(search, LLVMGetOperand(instruction, 0));
        if (!LLVMIsAMemSetInst(instruction))
            touched.objects[READS] = objects_of(search, LLVMGetOperand(instruction, 1));
    } else if (ir_address_operand(instruction) >= 0) {
        enum kind kind = LLVMIsALoadInst(instruction)    ? READS
                         : LLVMIsAStoreInst(instruction) ? WRITES
                                                         : UPDATES;
        uint64_t objects = objects_of(search, ir_address(instruction));
        if (objects && kind != UPDATES && is_own(search, instruction, objects))
            kind += OWN_READS;
        touched.objects[kind] = objects;
    }
    return touched;
}

static bool conflict(struct touched earlier, struct touched later)
{
    static const unsigned harmless[KINDS] = {
        [READS] = 1 << READS | 1 << OWN_READS,
        [UPDATES] = 1 << UPDATES,
        [OWN_READS] = 1 << READS | 1 << OWN_READS | 1 << OWN_WRITES,
        [OWN_WRITES] = 1 << OWN_READS | 1 << OWN_WRITES,
    };
    for (enum kind kind = 0; kind < KINDS; kind++)
        for (enum kind other = 0; other < KINDS; other++)
            if (!(harmless[kind] >> other & 1) && later.objects[kind] & earlier.objects[other])
                return true;
    return false;
}

/* Returns whether the sets have grown. */
static bool join(struct touched *sets, struct touched more)
{
    struct touched old = *sets;
    for (enum kind kind = 0; kind < KINDS; kind++)
        sets->objects[kind] |= more.objects[kind];
    return memcmp(&old, sets, sizeof old);
}

/* Stores that follow each other to different fields need no order, and are best made together.
 * `run` holds those so far. */
static bool continues_run(struct search *search, struct list *run, LLVMValueRef access)
{
    bool continues = LLVMIsAStoreInst(access) && run->count;
    FOR_EACH(LLVMValueRef, store, *run)
        continues =
            continues && only_object(ir_address(store)) == only_object(ir_address(access)) &&
            only_object(ir_address(store)) && touch_different_fields(search->kernel, store, access);
    run->count = continues ? run->count : 0;
    if (LLVMIsAStoreInst(access))
        list_append(&search->kernel->arena, run, access);
    return continues;
}

/* Returns what is touched at the block's end. `conflicts` gets the accesses that need a mark. */
static struct touched follow(struct search *search, LLVMBasicBlockRef block, struct list *conflicts)
{
    struct touched since_barrier = *(struct touched *)map_get(&search->before, block);
    struct touched unordered = since_barrier;
    struct list run = {0};
    struct touched last = {0};
    FOR_INSTRUCTIONS(instruction, block) {
        struct touched now = touched_by(search, instruction);
        if (conflicts && join(&(struct touched){0}, now)) {
            bool is_like_last = !memcmp(&now, &last, sizeof now);
            last = now;
            if (continues_run(search, &run, instruction) && is_like_last)
                continue;
        }
        if (intrinsic_is(instruction, INTRINSIC_BARRIER))
            since_barrier = unordered = last = now;
        if (conflicts && conflict(unordered, now)) {
            list_append(&search->kernel->arena, conflicts, instruction);
            unordered = (struct touched){0};
        }
        join(&since_barrier, now);
        join(&unordered, now);
    }
    return since_barrier;
}

static struct list find_conflicts(struct kernel *kernel)
{
    struct search search = {.kernel = kernel};
    FOR_BLOCKS(block, kernel->item)
        map_put(&kernel->arena, &search.before, block,
                ARENA_NEW(&kernel->arena, struct touched, 1));
    for (bool grows = true; grows;) {
        grows = false;
        FOR_BLOCKS(block, kernel->item) {
            struct touched after = follow(&search, block, NULL);
            LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
            for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
                grows |= join(map_get(&search.before, LLVMGetSuccessor(branch, i)), after);
        }
    }
    struct list conflicts = {0};
    FOR_BLOCKS(block, kernel->item)
        follow(&search, block, &conflicts);
    return conflicts;
}

bool mark_lockstep(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    struct facts *facts = &kernel->facts;
    if (!intrinsic_is_used(ir->module, INTRINSIC_LOCAL_OBJECT) || kernel_group_items(kernel) == 1)
        return false;
    kernel_run(kernel, kernel->item, "sroa");
    ir_zero_unset_values(kernel->item);
    struct list conflicts = find_conflicts(kernel);
    FOR_EACH(LLVMValueRef, access, conflicts) {
        ir_before(ir, access);
        intrinsic_call(ir, INTRINSIC_LOCKSTEP, ir->none, 0, NULL, 0);
    }
    /* A debugger shows the variables of scalar code only. */
    if (conflicts.count && !facts->shows_variables && facts->scalar_reason != SCALAR_ASKED_FOR) {
        facts->needs_lockstep = true;
        facts->scalar_reason = NOT_SCALAR;
    }
    return true;
}
