/* Computes a costly value once for a chunk of groups, if it is the same in each: if it follows from
 * the arguments, the local ids and the rounds of the loops around it. Each thread keeps a table of
 * it, just before local memory. An entry is filled when it is first found empty, so it does not
 * matter which work-items get there. */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

enum { MOST_BYTES = 32 << 10, GUESSED_ROUNDS = 512, MOST_DEPTH = 8 };

/* A set of what a value follows from: first three local ids, and then the loops by their depth. */
enum { FIRST_LOOP = 3, VARIES = 1 << 16, COSTLY = 1 << 17 };

struct search {
    struct kernel *kernel;
    const struct flow *flow;
    struct map sources; /* instruction -> unsigned *, its set */
};

struct memo {
    LLVMValueRef value, place; /* the latter is the instruction before which it is looked up */
    LLVMValueRef address, is_beyond;
};

static unsigned sources_of(const struct search *search, LLVMValueRef value)
{
    const struct kernel *kernel = search->kernel;
    const unsigned *set = map_get(&search->sources, value);
    if (!LLVMIsAArgument(value))
        return set ? *set : 0;
    for (unsigned d = 0; d < 3; d++)
        if (value == LLVMGetParam(kernel->item, PARAMETER_LOCAL_ID + d) &&
            kernel_item_count(kernel, d))
            return 1U << d;
    return value == LLVMGetParam(kernel->item, PARAMETER_ARGUMENTS) ||
                   value == LLVMGetParam(kernel->item, PARAMETER_RANGE)
               ? 0
               : VARIES;
}

static unsigned own_sources(const struct search *search, LLVMValueRef instruction)
{
    const struct node *node = flow_node(search->flow, instruction);
    if (LLVMIsAPHINode(instruction))
        return node->index || node->parent->depth > MOST_DEPTH
                   ? VARIES
                   : 1U << (FIRST_LOOP + node->parent->depth - 1);
    if (intrinsic_is(instruction, INTRINSIC_MATH))
        return COSTLY;
    if (LLVMIsALoadInst(instruction))
        return ir_is_marked(&search->kernel->ir, instruction, "invariant.load") &&
                       bridge_is_speculatable(instruction)
                   ? 0
                   : VARIES;
    bool is_call = LLVMIsACallInst(instruction) && !ir_calls(instruction, "llvm.");
    return bridge_is_speculatable(instruction) && !is_call ? 0 : VARIES;
}

/* A costly value with several uses is remembered itself, so that its code is copied only once. */
static bool is_shared(LLVMValueRef value)
{
    return LLVMGetFirstUse(value) && LLVMGetNextUse(LLVMGetFirstUse(value));
}

static void find_sources(struct search *search)
{
    FOR_BODY(instruction, search->flow->function) {
        unsigned *set =
            map_ensure(&search->kernel->arena, &search->sources, instruction, sizeof *set);
        *set = own_sources(search, instruction);
    }
    for (bool grows = true; grows;) {
        grows = false;
        FOR_EACH(const struct node *, node, search->flow->blocks)
            FOR_INSTRUCTIONS(instruction, node->block) {
                unsigned *set = map_get(&search->sources, instruction), old = *set;
                FOR_OPERANDS(operand, instruction) {
                    unsigned more = sources_of(search, operand);
                    *set |= more & COSTLY && is_shared(operand) ? more & ~(unsigned)COSTLY : more;
                }
                *set &= LLVMIsAPHINode(instruction) ? ~(unsigned)COSTLY : ~0U;
                grows |= *set != old;
            }
    }
}

static bool is_candidate(const struct search *search, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return (sources_of(search, value) & (COSTLY | VARIES)) == COSTLY && ir_is_float(type) &&
           !ir_member_count(type);
}

/* Whether it is the last step before something that cannot be remembered. */
static bool is_result(const struct search *search, LLVMValueRef value)
{
    FOR_USERS(user, value)
        if (!is_candidate(search, user) || is_shared(value))
            return is_candidate(search, value);
    return false;
}

/* Entries whose bits are all ones are empty. A value that has those is just computed each time. */
static LLVMValueRef reserve_table(struct kernel *kernel, uint64_t bytes)
{
    struct memory_layout *memory = &kernel->memory;
    struct counters *table = ARENA_NEW(&kernel->arena, struct counters, 1);
    memory->counter_bytes += round_up(bytes, memory->local_alignment);
    *table = (struct counters){.is_dropped = true,
                               .identity = ir_constant(kernel->ir.i32, -1),
                               .bytes = bytes,
                               .distance = memory->counter_bytes};
    list_append(&kernel->arena, &memory->counters, table);
    return intrinsic_local_object(&kernel->ir,
                                  ir_constant(kernel->ir.i64, -(int64_t)table->distance));
}

/* Finds a value's entry, outside the loops that it does not follow. Returns false if there is no
 * room. The rounds of a loop that goes on past the table share a last entry, which is never used.
 */
static bool locate(struct search *search, struct memo *memo)
{
    struct kernel *kernel = search->kernel;
    struct ir *ir = &kernel->ir;
    unsigned set = sources_of(search, memo->value) & ~(unsigned)COSTLY;
    const struct loop *loop = flow_node(search->flow, memo->value)->parent;
    for (; loop->node && (loop->depth > MOST_DEPTH || !(set >> (FIRST_LOOP + loop->depth - 1)));
         loop = loop->node->parent)
        memo->place = LLVMGetBasicBlockTerminator(loop_preheader(loop));
    uint64_t bytes = ir_bytes(ir, LLVMTypeOf(memo->value));
    LLVMValueRef offset = ir_constant(ir->i64, 0);
    memo->is_beyond = ir_constant(ir->i1, false);
    ir_before(ir, memo->place);
    for (unsigned d = 0; d < 3; d++)
        if (set >> d & 1) {
            LLVMValueRef id =
                ir_resize(ir, kernel_parameter(kernel, PARAMETER_LOCAL_ID + d), ir->i64);
            offset =
                ir_binary(ir, LLVMAdd, offset, ir_binary_constant(ir, LLVMMul, id, (int64_t)bytes));
            bytes *= kernel_item_count(kernel, d);
        }
    for (; loop->node && bytes <= MOST_BYTES; loop = loop->node->parent) {
        if (!(set >> (FIRST_LOOP + loop->depth - 1) & 1))
            continue;
        bool is_bounded = loop->most_trips && loop->most_trips <= 8 * GUESSED_ROUNDS;
        LLVMValueRef round = loop_add_counter(ir, loop, ir_constant(ir->i64, 1)),
                     last = ir_constant(ir->i64, GUESSED_ROUNDS);
        ir_before(ir, memo->place);
        if (!is_bounded) {
            memo->is_beyond =
                ir_binary(ir, LLVMOr, memo->is_beyond, ir_compare(ir, LLVMIntUGE, round, last));
            round = ir_operation(ir, "llvm.umin", VALUES(round, last));
        }
        offset =
            ir_binary(ir, LLVMAdd, offset, ir_binary_constant(ir, LLVMMul, round, (int64_t)bytes));
        bytes *= is_bounded ? loop->most_trips : GUESSED_ROUNDS + 1;
    }
    if (kernel->memory.counter_bytes + bytes > MOST_BYTES)
        return false;
    memo->address = ir_offset(ir, reserve_table(kernel, bytes), offset);
    return true;
}

static LLVMValueRef compute_again(struct kernel *kernel, struct map *copies, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
        return value;
    if (!map_get(copies, value)) {
        LLVMValueRef *operands = ARENA_NEW(&kernel->arena, LLVMValueRef, ir_operand_count(value));
        for (unsigned i = 0; i < ir_operand_count(value); i++)
            operands[i] = compute_again(kernel, copies, LLVMGetOperand(value, i));
        map_put(&kernel->arena, copies, value, ir_copy(&kernel->ir, value, operands));
    }
    return map_get(copies, value);
}

static void look_up(struct kernel *kernel, struct memo *memo)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef type = LLVMTypeOf(memo->value);
    LLVMBasicBlockRef ways[2] = {LLVMGetInstructionParent(memo->place)},
                      after = bridge_split_block(memo->place);
    ir_locate(ir, memo->value);
    ir_reopen(ir, ways[0]);
    LLVMValueRef values[2] = {ir_load(ir, type, memo->address, ir_bytes(ir, type))};
    LLVMValueRef bits = ir_bit_cast(ir, values[0], ir_integer_type(ir, ir_bits(ir, type)));
    LLVMValueRef is_missing =
        ir_binary(ir, LLVMOr, ir_compare_constant(ir, LLVMIntEQ, bits, -1), memo->is_beyond);
    ways[1] = ir_new_block(ir, "missing");
    ir_branch_likely(ir, LLVMBuildNot(ir->builder, is_missing, ""), after, ways[1]);
    ir_at_end(ir, ways[1]);
    values[1] = ir_freeze(ir, compute_again(kernel, &(struct map){0}, memo->value));
    ir_mark(ir, ir_store(ir, values[1], memo->address, ir_bytes(ir, type)), REPEATABLE_METADATA);
    LLVMBuildBr(ir->builder, after);
    LLVMValueRef result = ir_phi(ir, after, values[0], ways[0], values[1], ways[1]);
    LLVMReplaceAllUsesWith(memo->value, result);
}

bool memoize_invariants(struct kernel *kernel)
{
    if (!intrinsic_find(kernel->ir.module, INTRINSIC_MATH) || kernel_group_items(kernel) == 1)
        return false;
    struct search search = {kernel, .flow = flow_build(kernel, kernel->item)};
    struct list candidates = {0}, memos = {0};
    find_sources(&search);
    FOR_EACH(const struct node *, node, search.flow->blocks)
        FOR_INSTRUCTIONS(value, node->block)
            if (is_result(&search, value))
                list_append(&kernel->arena, &candidates, value);
    FOR_EACH(LLVMValueRef, value, candidates) {
        struct memo *memo = ARENA_NEW(&kernel->arena, struct memo, 1);
        memo->value = memo->place = value;
        if (locate(&search, memo))
            list_append(&kernel->arena, &memos, memo);
    }
    FOR_EACH(struct memo *, memo, memos)
        look_up(kernel, memo);
    kernel_run(kernel, kernel->item, candidates.count ? "adce,simplifycfg" : "simplifycfg");
    return memos.count;
}
