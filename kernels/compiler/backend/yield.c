/* Lets a sub-group that waits in a loop make way for the others of its group, so that each makes
 * progress on its own as cl_khr_subgroups promises.
 *
 * The vector function becomes a coroutine. At a yield it saves its values in a frame in the private
 * memory of its sub-group and returns false; the work-group function calls it again until it
 * returns true. The frame starts with the number of the yield to go on from. */
#include "bridge.h"
#include "kernel.h"
#include "steps.h"

#include <string.h>

enum { FINISHED = -1, FRAME_ALIGNMENT = 8 };

void mark_yield(struct kernel *kernel, const struct level *loop)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef yield = LLVMGetOrInsertFunction(ir->module, YIELD_FUNCTION, strlen(YIELD_FUNCTION),
                                                 LLVMFunctionType(ir->none, NULL, 0, false));
    ir_before(ir, bridge_split_edge(loop_latch(loop), loop->node->block));
    ir_call(ir, yield, NULL, 0);
    kernel->yields = true;
}

struct yield {
    LLVMValueRef call;
    LLVMBasicBlockRef before, after;
    struct list live; /* variables */
};

struct coroutine {
    struct kernel *kernel;
    LLVMValueRef frame, dispatch;
    struct map yield_before; /* block -> the struct yield that it follows */
    uint64_t bytes;
};

static bool is_written_first(LLVMValueRef variable, LLVMValueRef load)
{
    while ((load = LLVMGetPreviousInstruction(load)))
        if (LLVMIsAStoreInst(load) && ir_address(load) == variable)
            return true;
    return false;
}

/* Walks back from each load to the stores. The maps give the last variable that a block was found
 * to write, and to need at its start. */
static void find_live_range(struct coroutine *coroutine, LLVMValueRef variable, struct map *writes,
                            struct map *needs)
{
    struct arena *arena = &coroutine->kernel->arena;
    struct list pending = {0};
    FOR_USERS(access, variable)
        if (LLVMIsAStoreInst(access))
            map_put(arena, writes, LLVMGetInstructionParent(access), variable);
        else if (!is_written_first(variable, access))
            list_append(arena, &pending, LLVMGetInstructionParent(access));
    FOR_EACH(LLVMBasicBlockRef, block, pending) {
        if (map_get(needs, block) == variable)
            continue;
        map_put(arena, needs, block, variable);
        struct yield *yield = map_get(&coroutine->yield_before, block);
        if (yield)
            list_append(arena, &yield->live, variable);
        FOR_USERS(branch, LLVMBasicBlockAsValue(block))
            if (map_get(writes, LLVMGetInstructionParent(branch)) != variable)
                list_append(arena, &pending, LLVMGetInstructionParent(branch));
    }
}

static struct yield *split_at(struct coroutine *coroutine, LLVMValueRef call)
{
    struct yield *yield = ARENA_NEW(&coroutine->kernel->arena, struct yield, 1);
    yield->call = call;
    yield->before = LLVMGetInstructionParent(call);
    yield->after = bridge_split_block(call);
    map_put(&coroutine->kernel->arena, &coroutine->yield_before, yield->after, yield);
    return yield;
}

static void suspend_at(struct coroutine *coroutine, const struct yield *yield, int number)
{
    struct ir *ir = &coroutine->kernel->ir;
    LLVMAddCase(coroutine->dispatch, ir_constant(ir->i32, number), yield->after);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(yield->before));
    uint64_t offset = FRAME_ALIGNMENT;
    FOR_EACH(LLVMValueRef, variable, yield->live) {
        LLVMTypeRef type = LLVMGetAllocatedType(variable);
        ir_at_end(ir, yield->before);
        ir_store(ir, ir_get(ir, variable),
                 ir_offset_constant(ir, coroutine->frame, (int64_t)offset), 1);
        ir_before(ir, yield->call);
        ir_set(ir, variable,
               ir_load(ir, type, ir_offset_constant(ir, coroutine->frame, (int64_t)offset), 1));
        offset += ir_bytes(ir, type);
    }
    coroutine->bytes = offset > coroutine->bytes ? offset : coroutine->bytes;
    LLVMInstructionEraseFromParent(yield->call);
    ir_at_end(ir, yield->before);
    ir_store(ir, ir_constant(ir->i32, number), coroutine->frame, 1);
    LLVMBuildRet(ir->builder, ir_constant(ir->i1, false));
}

/* The entry block holds nothing but variables. */
static void add_dispatch(struct coroutine *coroutine, LLVMValueRef function, uint64_t frame_offset)
{
    struct kernel *kernel = coroutine->kernel;
    struct ir *ir = &kernel->ir;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMBasicBlockRef start = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(entry), 0);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(entry));
    ir_at_end(ir, entry);
    coroutine->frame = private_address(kernel, frame_offset, 0);
    LLVMValueRef is_first =
        ir_compare_constant(ir, LLVMIntEQ, kernel_parameter(kernel, PARAMETER_ROUND), 0);
    LLVMValueRef number =
        ir_select(ir, is_first, ir_constant(ir->i32, 0), ir_load(ir, ir->i32, coroutine->frame, 1));
    LLVMBasicBlockRef finished = ir_new_block(ir, "finished");
    coroutine->dispatch = LLVMBuildSwitch(ir->builder, number, finished, 2);
    LLVMAddCase(coroutine->dispatch, ir_constant(ir->i32, 0), start);
    ir_at_end(ir, finished);
    LLVMBuildRet(ir->builder, ir_constant(ir->i1, true));
}

static void make_coroutine(struct kernel *kernel, LLVMValueRef function, unsigned lanes)
{
    struct ir *ir = &kernel->ir;
    struct coroutine coroutine = {.kernel = kernel, .bytes = FRAME_ALIGNMENT};
    struct list variables = {0}, calls = {0}, yields = {0}, returns = {0};
    struct map writes = {0}, needs = {0};
    /* With every value in a variable, any block can be entered afresh. */
    kernel_run(kernel, function, "unreachableblockelim,mem2reg,adce");
    LLVMValueRef first = ir_first(function);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    bridge_split_block(first);
    kernel_run(kernel, function, "reg2mem");
    FOR_BODY(instruction, function) {
        if (LLVMIsAAllocaInst(instruction) &&
            !ir_is_kind(LLVMGetAllocatedType(instruction), LLVMArrayTypeKind))
            list_append(&kernel->arena, &variables, instruction);
        else if (ir_calls(instruction, YIELD_FUNCTION))
            list_append(&kernel->arena, &calls, instruction);
        else if (LLVMIsAReturnInst(instruction))
            list_append(&kernel->arena, &returns, instruction);
    }
    FOR_EACH(LLVMValueRef, call, calls)
        list_append(&kernel->arena, &yields, split_at(&coroutine, call));
    FOR_EACH(LLVMValueRef, variable, variables)
        find_live_range(&coroutine, variable, &writes, &needs);
    add_dispatch(&coroutine, function, private_reserve(kernel, 0, FRAME_ALIGNMENT));
    FOR_EACH(LLVMValueRef, instruction, returns) {
        ir_before(ir, instruction);
        ir_store(ir, ir_constant(ir->i32, FINISHED), coroutine.frame, 1);
    }
    FOR_EACH(const struct yield *, yield, yields)
        suspend_at(&coroutine, yield, (int)yield_index + 1);
    private_reserve(kernel, round_up(coroutine.bytes, lanes) / lanes, 1);
    kernel_run(kernel, function, "mem2reg,adce");
}

void make_coroutines(struct kernel *kernel)
{
    FOR_EACH(struct region *, region, kernel->regions)
        if (kernel->yields && region->narrow)
            make_coroutine(kernel, region->narrow, region->tile.lanes);
}
