/* Specializes the item function for each place where it can start or resume. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/regions/passes.h"
#include "kernels/compiler/ir/bridge.h"

/* Code after a conditional barrier belongs to several regions. Past this growth, one region that
 * can resume anywhere takes their place, so that compile time stays linear. */
enum { MOST_GROWTH = 3, FREE_INSTRUCTIONS = 1000 };

/* A value that passes through a region unchanged is still in its slot. */
static void drop_idle_saves(struct kernel *kernel, LLVMValueRef function)
{
    FOR_BODY(store, function) {
        if (!ir_is_marked(&kernel->ir, store, SAVE_METADATA))
            continue;
        LLVMValueRef value = LLVMGetOperand(store, 0);
        if (LLVMIsALoadInst(value) && ir_address(value) == ir_address(store))
            LLVMInstructionEraseFromParent(store);
    }
}

/* Between two barriers there is often just a loop's counting. */
static bool is_uniform(LLVMValueRef function)
{
    for (unsigned parameter = 0; parameter < PARAMETER_COUNT; parameter++)
        if ((parameter >= PARAMETER_LOCAL_ID || parameter == PARAMETER_ARENA) &&
            LLVMGetFirstUse(LLVMGetParam(function, parameter)))
            return false;
    FOR_BODY(instruction, function)
        if (bridge_writes_memory(instruction) &&
            !(ir_is_plain_access(instruction) &&
              points_into_parameter(ir_address(instruction), PARAMETER_STATE_OUT)))
            return false;
    return true;
}

static void add_region(struct kernel *kernel, LLVMValueRef function)
{
    struct region *region = ARENA_NEW(&kernel->arena, struct region, 1);
    region->scalar = function;
    /* The lanes of one work-item must be one tile, even if their loop has been optimized away. */
    region->is_in_lockstep = kernel_spreads_rounds(kernel);
    FOR_BODY(mark, function)
        region->is_in_lockstep |= intrinsic_is(mark, INTRINSIC_LOCKSTEP);
    region->scalar_reason = is_uniform(function) ? SCALAR_UNIFORM : kernel->facts.scalar_reason;
    region->tile = (struct tile){.lanes = 1, .columns = 1, .rows = 1, .in_line = 1};
    list_append(&kernel->arena, &kernel->plan.regions, region);
}

/* Returns false, and leaves none, if they would be too large. */
static bool specialize(struct kernel *kernel)
{
    LLVMValueRef resume = LLVMGetParam(kernel->item, PARAMETER_RESUME);
    uint64_t budget =
        (uint64_t)MOST_GROWTH * ir_instruction_count(kernel->item) + FREE_INSTRUCTIONS;
    uint64_t spent = 0;
    struct list functions = {0};
    for (unsigned number = 0; number <= kernel->facts.barrier_count && spent <= budget; number++) {
        LLVMValueRef function =
            bridge_clone_function(kernel->item, resume, ir_constant(kernel->ir.i32, number));
        list_append(&kernel->arena, &functions, function);
        spent += ir_instruction_count(function);
    }
    FOR_EACH(LLVMValueRef, function, functions) {
        if (spent > budget) {
            LLVMDeleteFunction(function);
            continue;
        }
        kernel_run(kernel, function, "mem2reg,early-cse,instsimplify");
        drop_idle_saves(kernel, function);
        kernel_run(kernel, function, "adce,simplifycfg");
        add_region(kernel, function);
    }
    return spent <= budget;
}

bool make_regions(struct kernel *kernel)
{
    if (kernel->facts.barrier_count && specialize(kernel)) {
        LLVMDeleteFunction(kernel->item);
    } else {
        if (kernel->facts.barrier_count)
            kernel_run(kernel, kernel->item, "mem2reg,instsimplify,adce");
        add_region(kernel, kernel->item);
    }
    kernel->item = NULL;
    return true;
}
