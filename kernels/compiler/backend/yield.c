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

struct coroutine {
    struct kernel *kernel;
    LLVMValueRef frame, dispatch;
    struct list variables;
    struct list saves;
    uint64_t bytes;
};

static void suspend_at(struct coroutine *coroutine, LLVMValueRef yield, int number)
{
    struct kernel *kernel = coroutine->kernel;
    struct ir *ir = &kernel->ir;
    LLVMBasicBlockRef before = LLVMGetInstructionParent(yield), after = bridge_split_block(yield);
    LLVMAddCase(coroutine->dispatch, ir_constant(ir->i32, number), after);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    uint64_t offset = FRAME_ALIGNMENT;
    FOR_EACH(LLVMValueRef, variable, coroutine->variables) {
        LLVMTypeRef type = LLVMGetAllocatedType(variable);
        ir_at_end(ir, before);
        LLVMValueRef place = ir_offset_constant(ir, coroutine->frame, (int64_t)offset);
        list_append(&kernel->arena, &coroutine->saves,
                    ir_store(ir, ir_get(ir, variable), place, 1));
        ir_before(ir, yield);
        ir_set(ir, variable,
               ir_load(ir, type, ir_offset_constant(ir, coroutine->frame, (int64_t)offset), 1));
        offset += ir_bytes(ir, type);
    }
    coroutine->bytes = offset;
    LLVMInstructionEraseFromParent(yield);
    ir_at_end(ir, before);
    ir_store(ir, ir_constant(ir->i32, number), coroutine->frame, 1);
    LLVMBuildRet(ir->builder, ir_constant(ir->i1, false));
}

/* Most values are dead at a yield, and LLVM has deleted the loads that would restore them. */
static void drop_unread_saves(struct coroutine *coroutine, LLVMValueRef function)
{
    bool *is_read = ARENA_NEW(&coroutine->kernel->arena, bool, coroutine->bytes);
    int64_t offset;
    FOR_BODY(load, function)
        if (LLVMIsALoadInst(load) && LLVMIsAGetElementPtrInst(ir_address(load)) &&
            LLVMGetOperand(ir_address(load), 0) == coroutine->frame &&
            ir_is_constant(LLVMGetOperand(ir_address(load), 1), &offset))
            is_read[offset] = true;
    FOR_EACH(LLVMValueRef, save, coroutine->saves)
        if (ir_is_constant(LLVMGetOperand(ir_address(save), 1), &offset) && !is_read[offset])
            LLVMInstructionEraseFromParent(save);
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
    struct list yields = {0}, returns = {0};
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
            list_append(&kernel->arena, &coroutine.variables, instruction);
        else if (ir_calls(instruction, YIELD_FUNCTION))
            list_append(&kernel->arena, &yields, instruction);
        else if (LLVMIsAReturnInst(instruction))
            list_append(&kernel->arena, &returns, instruction);
    }
    add_dispatch(&coroutine, function, private_reserve(kernel, 0, FRAME_ALIGNMENT));
    FOR_EACH(LLVMValueRef, instruction, returns) {
        ir_before(ir, instruction);
        ir_store(ir, ir_constant(ir->i32, FINISHED), coroutine.frame, 1);
    }
    FOR_EACH(LLVMValueRef, yield, yields)
        suspend_at(&coroutine, yield, (int)yield_index + 1);
    private_reserve(kernel, round_up(coroutine.bytes, lanes) / lanes, 1);
    kernel_run(kernel, function, "mem2reg,adce");
    drop_unread_saves(&coroutine, function);
}

void make_coroutines(struct kernel *kernel)
{
    FOR_EACH(struct region *, region, kernel->regions)
        if (kernel->yields && region->narrow)
            make_coroutine(kernel, region->narrow, region->tile.lanes);
}
