/* Lets a tile make way for the others of its group (regions/yield_points.c). The tile is one
 * sub-group if the kernel has their operations, and else one work-item.
 *
 * The region's function becomes a coroutine. At a yield it saves its values in a frame in the
 * tile's private memory, and returns; the work-group function calls all tiles again with the lowest
 * turn that any has asked for. The frame starts with that turn and the number of the yield. */
#include "kernels/compiler/backend/regions/private.h"
#include "kernels/compiler/backend/widen/passes.h"
#include "kernels/compiler/ir/bridge.h"

enum { FRAME_ALIGNMENT = 8 };

struct yield {
    LLVMValueRef call;
    LLVMBasicBlockRef before, after;
    struct list live; /* variables */
};

struct coroutine {
    struct kernel *kernel;
    LLVMValueRef frame, dispatch;
    LLVMBasicBlockRef park;  /* asks for the frame's turn, and returns */
    struct map yield_before; /* block -> the struct yield that it follows */
};

static bool is_written_first(LLVMValueRef variable, LLVMValueRef load)
{
    while ((load = LLVMGetPreviousInstruction(load)))
        if (LLVMIsAStoreInst(load) && ir_address(load) == variable)
            return true;
    return false;
}

/* Goes back from each load to the stores. The maps give the last variable that a block was found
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
    yield->after = bridge_split_block(LLVMGetNextInstruction(call));
    map_put(&coroutine->kernel->arena, &coroutine->yield_before, yield->after, yield);
    return yield;
}

static LLVMValueRef number_address(const struct coroutine *coroutine)
{
    return ir_offset_constant(&coroutine->kernel->ir, coroutine->frame, sizeof(uint32_t));
}

static void suspend_at(struct coroutine *coroutine, const struct yield *yield, int number)
{
    struct ir *ir = &coroutine->kernel->ir;
    LLVMValueRef turn = LLVMGetOperand(yield->call, 0);
    LLVMInstructionEraseFromParent(yield->call);
    ir_reopen(ir, yield->before);
    LLVMBasicBlockRef suspend = ir_new_block(ir, "suspend"), resume = ir_new_block(ir, "resume");
    ir_branch_likely(ir, LLVMBuildIsNull(ir->builder, turn, ""), yield->after, suspend);
    LLVMAddCase(coroutine->dispatch, ir_constant(ir->i32, number), resume);
    int64_t offset = FRAME_ALIGNMENT;
    FOR_EACH(LLVMValueRef, variable, yield->live) {
        LLVMTypeRef type = LLVMGetAllocatedType(variable);
        ir_at_end(ir, suspend);
        ir_store(ir, ir_get(ir, variable), ir_offset_constant(ir, coroutine->frame, offset), 1);
        ir_at_end(ir, resume);
        ir_set(ir, variable,
               ir_load(ir, type, ir_offset_constant(ir, coroutine->frame, offset), 1));
        offset += (int64_t)ir_bytes(ir, type);
    }
    ir_at_end(ir, resume);
    LLVMBuildBr(ir->builder, yield->after);
    ir_at_end(ir, suspend);
    ir_store(ir, turn, coroutine->frame, 1);
    ir_store(ir, ir_constant(ir->i32, number), number_address(coroutine), 1);
    LLVMBuildBr(ir->builder, coroutine->park);
}

/* Each lane of the tile gives its part of the frame. */
static LLVMValueRef reserve_frame(struct kernel *kernel, const struct list *yields, unsigned lanes)
{
    uint64_t most = 0;
    FOR_EACH(const struct yield *, yield, *yields) {
        uint64_t bytes = FRAME_ALIGNMENT;
        FOR_EACH(LLVMValueRef, variable, yield->live)
            bytes += ir_bytes(&kernel->ir, LLVMGetAllocatedType(variable));
        most = bytes > most ? bytes : most;
    }
    uint64_t part = round_up(most + FRAME_ALIGNMENT, (uint64_t)lanes * FRAME_ALIGNMENT) / lanes;
    return private_address(kernel, private_reserve(kernel, part, FRAME_ALIGNMENT), part);
}

/* The entry block holds nothing but variables. */
static void add_dispatch(struct coroutine *coroutine, LLVMValueRef function,
                         const struct list *yields, unsigned lanes)
{
    struct kernel *kernel = coroutine->kernel;
    struct ir *ir = &kernel->ir;
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMBasicBlockRef start = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(entry), 0);
    ir_reopen(ir, entry);
    coroutine->frame = reserve_frame(kernel, yields, lanes);
    LLVMValueRef turn = kernel_parameter(kernel, PARAMETER_TURN);
    LLVMBasicBlockRef again = ir_new_block(ir, "again"), due = ir_new_block(ir, "due");
    coroutine->park = ir_new_block(ir, "park");
    LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, turn, ""), start, again);
    ir_at_end(ir, again);
    LLVMBuildCondBr(ir->builder,
                    ir_compare(ir, LLVMIntEQ, ir_load(ir, ir->i32, coroutine->frame, 1), turn), due,
                    coroutine->park);
    ir_at_end(ir, due);
    coroutine->dispatch = LLVMBuildSwitch(
        ir->builder, ir_load(ir, ir->i32, number_address(coroutine), 1), coroutine->park, 2);
    ir_at_end(ir, coroutine->park);
    LLVMValueRef next = kernel_parameter(kernel, PARAMETER_NEXT_TURN);
    LLVMValueRef turns[] = {ir_load(ir, ir->i32, next, 1),
                            ir_load(ir, ir->i32, coroutine->frame, 1)};
    ir_store(ir, ir_operation(ir, "llvm.umin", turns, 2), next, 1);
    /* Vector functions return whether they have run their tile. */
    bool has_result = LLVMGetReturnType(LLVMGlobalGetValueType(function)) == ir->i1;
    LLVMBuildRet(ir->builder, has_result ? ir_constant(ir->i1, true) : NULL);
}

bool make_coroutines(struct kernel *kernel, struct region *region)
{
    if (!region->yields)
        return false;
    LLVMValueRef function = region->masked ? region->masked : region->scalar;
    struct ir *ir = &kernel->ir;
    struct coroutine coroutine = {.kernel = kernel};
    struct list yields = {0}, returns = {0};
    struct map writes = {0}, needs = {0};
    /* With every value in a variable, any block can be entered afresh. */
    kernel_run(kernel, function, "unreachableblockelim,mem2reg,adce");
    LLVMValueRef first = ir_first(function);
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    bridge_split_block(first);
    FOR_BODY(call, function)
        if (intrinsic_is(call, INTRINSIC_YIELD))
            list_append(&kernel->arena, &yields, split_at(&coroutine, call));
    kernel_run(kernel, function, "reg2mem");
    FOR_BODY(instruction, function) {
        if (LLVMIsAAllocaInst(instruction) &&
            !ir_is_kind(LLVMGetAllocatedType(instruction), LLVMArrayTypeKind))
            find_live_range(&coroutine, instruction, &writes, &needs);
        else if (LLVMIsAReturnInst(instruction))
            list_append(&kernel->arena, &returns, instruction);
    }
    add_dispatch(&coroutine, function, &yields, region->tile.lanes);
    FOR_EACH(LLVMValueRef, instruction, returns) {
        ir_before(ir, instruction);
        ir_store(ir, ir_constant(ir->i32, TURN_FINISHED), coroutine.frame, 1);
    }
    FOR_EACH(const struct yield *, yield, yields)
        suspend_at(&coroutine, yield, (int)yield_index + 1);
    kernel_run(kernel, function, "mem2reg,adce");
    return true;
}
