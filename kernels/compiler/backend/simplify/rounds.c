#include "kernels/compiler/backend/simplify/rounds.h"

#include "kernels/compiler/backend/analysis/aliases.h"
#include "kernels/compiler/ir/bridge.h"

#include <stdlib.h>

enum { MOST_STEP_BYTES = 1 << 24 };

/* `places` keeps them, since each access is compared with every store. */
static struct place known_place(struct kernel *kernel, struct map *places, LLVMValueRef access)
{
    struct place *place = map_ensure(&kernel->arena, places, access, sizeof *place);
    if (!place->object)
        *place = place_of(kernel, access);
    return *place;
}

/* Whether an access may touch, in another round, what a store writes. Both must lie within one
 * step of the store's address. */
static bool carries_dependence(struct kernel *kernel, const struct loop *loop, struct map *places,
                               LLVMValueRef store)
{
    const struct ir *ir = &kernel->ir;
    struct step step = step_of(kernel, loop, ir_address(store));
    struct place written = known_place(kernel, places, store);
    FOR_LOOP_INSTRUCTIONS(access, loop) {
        if (!ir_is_plain_access(access) || !may_alias(ir, store, access))
            continue;
        struct place touched = known_place(kernel, places, access);
        int64_t distance = touched.constant - written.constant, room = llabs(step.constant);
        if (step.kind != STEP_CONSTANT || room > MOST_STEP_BYTES ||
            !places_are_related(written, touched) ||
            distance + (int64_t)ir_bytes(ir, ir_access_type(access)) > room ||
            (int64_t)ir_bytes(ir, ir_access_type(store)) - distance > room)
            return true;
    }
    return false;
}

bool has_special_effect(LLVMValueRef instruction)
{
    return (bridge_reads_memory(instruction) || bridge_writes_memory(instruction)) &&
           !ir_is_plain_access(instruction) && !ir_calls(instruction, "llvm.assume") &&
           !ir_calls(instruction, "llvm.experimental.noalias");
}

bool rounds_are_independent(struct kernel *kernel, const struct loop *loop)
{
    struct map places = {0};
    if (loop->node->edges.count != 1 ||
        ((struct edge *)loop->node->edges.items[0])->from != loop_latch(loop))
        return false;
    FOR_LOOP_INSTRUCTIONS(access, loop)
        if (has_special_effect(access) ||
            (LLVMIsAStoreInst(access) && carries_dependence(kernel, loop, &places, access)))
            return false;
    return true;
}

/* A copy in the preheader, which stays right when a parameter or a phi is replaced. */
static LLVMValueRef held(struct ir *ir, const struct loop *loop, LLVMValueRef value)
{
    ir_before(ir, LLVMGetBasicBlockTerminator(loop_preheader(loop)));
    return value ? ir_binary(ir, LLVMAdd, value, LLVMConstNull(LLVMTypeOf(value))) : NULL;
}

struct rounds *count_rounds(struct kernel *kernel, const struct loop *loop)
{
    struct evolution *evolution = kernel_evolution(kernel, loop->flow->function);
    struct rounds *rounds = ARENA_NEW(&kernel->arena, struct rounds, 1);
    rounds->loop = loop;
    rounds->repeats = held(&kernel->ir, loop, evolution_make_repeats(evolution, loop->node->block));
    LLVMTypeRef type = rounds->repeats ? LLVMTypeOf(rounds->repeats) : NULL;
    if (!type || (type != kernel->ir.i64 && ir_bits(&kernel->ir, type) > 32))
        return NULL;
    FOR_PHIS(phi, loop->node->block)
        if (step_of(kernel, loop, phi).kind != STEP_IRREGULAR)
            map_put(&kernel->arena, &rounds->steps, phi,
                    held(&kernel->ir, loop,
                         evolution_make_step(evolution, loop->node->block, phi, false)));
    return rounds;
}

LLVMValueRef advanced(struct ir *ir, LLVMValueRef value, LLVMValueRef step, LLVMValueRef count)
{
    return ir_advance(ir, value,
                      ir_binary(ir, LLVMMul, step, ir_resize(ir, count, LLVMTypeOf(step))));
}

/* The lanes past the last round skip the body. */
LLVMValueRef deal_rounds(struct ir *ir, const struct rounds *rounds, LLVMValueRef lane,
                         unsigned lanes)
{
    const struct loop *loop = rounds->loop;
    LLVMBasicBlockRef header = loop->node->block, before = loop_preheader(loop);
    LLVMValueRef branch = NULL, first = LLVMGetFirstInstruction(header);
    FOR_USERS(user, LLVMBasicBlockAsValue(loop_exit(loop)))
        branch = user;
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    LLVMBasicBlockRef body = bridge_split_block(first), latch = bridge_split_block(branch);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));
    /* A narrow count might not hold the number of lanes. */
    ir_before(ir, LLVMGetBasicBlockTerminator(before));
    LLVMTypeRef type = LLVMTypeOf(rounds->repeats) == ir->i64 ? ir->i64 : ir->i32;
    LLVMValueRef repeats = ir_resize(ir, rounds->repeats, type), batch = ir_constant(type, lanes);
    FOR_PHIS(phi, header) {
        LLVMValueRef step = map_get(&rounds->steps, phi);
        ir_at_end(ir, header);
        LLVMValueRef own = advanced(ir, phi, step, lane);
        LLVMReplaceAllUsesWith(phi, own);
        LLVMSetOperand(own, 0, phi);
        ir_before(ir, branch);
        LLVMSetOperand(phi, LLVMGetIncomingBlock(phi, 1) == latch, advanced(ir, phi, step, batch));
    }
    LLVMValueRef done = ir_phi(ir, header, LLVMConstNull(type), before, LLVMConstNull(type), latch);
    ir_at_end(ir, header);
    LLVMValueRef left = ir_binary(ir, LLVMSub, repeats, done);
    LLVMBuildCondBr(ir->builder, ir_compare(ir, LLVMIntULE, ir_resize(ir, lane, type), left), body,
                    latch);
    ir_before(ir, branch);
    LLVMSetOperand(done, 1, ir_binary(ir, LLVMAdd, done, batch));
    LLVMValueRef goes_on = loop->most_trips && loop->most_trips <= lanes
                               ? ir_constant(ir->i1, false)
                               : ir_compare(ir, LLVMIntUGE, left, batch);
    LLVMSetCondition(branch, LLVMGetSuccessor(branch, 0) == header
                                 ? goes_on
                                 : LLVMBuildNot(ir->builder, goes_on, ""));
    return done;
}
