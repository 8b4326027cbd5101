#include "kernels/compiler/backend/contracts.h"

#include "kernels/compiler/backend/analysis/flow.h"

#include <llvm-c/Analysis.h>

#define ONLY(intrinsic) (UINT64_C(1) << INTRINSIC_##intrinsic)
_Static_assert(INTRINSIC_COUNT <= 64, "a set of intrinsics is one word");

/* `allowed` is a set of intrinsics; those with any of `traits` are allowed too. */
static const char *check_intrinsics(struct kernel *kernel, uint64_t allowed, unsigned traits)
{
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && intrinsic_of(function) &&
            !(allowed >> intrinsic_of(function) & 1) && !intrinsic_has(function, traits))
            return arena_format(&kernel->arena, "a call of %s is left", ir_name(function));
    return NULL;
}

const char *check_ir(struct kernel *kernel)
{
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(kernel->ir.module, LLVMReturnStatusAction, &message);
    const char *fault =
        is_broken ? arena_format(&kernel->arena, "invalid IR: %.2000s", message) : NULL;
    LLVMDisposeMessage(message);
    return fault;
}

const char *check_lowered(struct kernel *kernel)
{
    if (!kernel->item)
        return "there is no item function";
    return check_intrinsics(
        kernel, ONLY(BARRIER) | ONLY(LOCKSTEP) | ONLY(CHECK) | ONLY(LANES_MAY_MEET) | ONLY(MARK),
        TRAIT_SUB_GROUP | TRAIT_NATIVE);
}

const char *check_simplified(struct kernel *kernel)
{
    if (kernel->facts.scalar_reason)
        return NULL;
    FOR_BODY(instruction, kernel->item) {
        if (LLVMIsABinaryOperator(instruction) &&
            ir_is_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind))
            return "arithmetic on vectors is left";
        if (ir_calls(instruction, "llvm.lifetime.") || ir_calls(instruction, "llvm.assume"))
            return "a hint is left";
    }
    return NULL;
}

const char *check_regions(struct kernel *kernel)
{
    if (kernel->item || !kernel->plan.regions.count)
        return "the item function is not cut into regions";
    FOR_EACH(const struct region *, region, kernel->plan.regions)
        FOR_BODY(instruction, region->scalar)
            if (LLVMIsAAllocaInst(instruction))
                return "a variable is left on the stack";
    return check_intrinsics(
        kernel, ONLY(LOCKSTEP) | ONLY(CHECK) | ONLY(LANES_MAY_MEET) | ONLY(MARK) | ONLY(YIELD),
        TRAIT_SUB_GROUP | TRAIT_NATIVE);
}

const char *check_prepared(struct kernel *kernel)
{
    FOR_EACH(const struct region *, region, kernel->plan.regions) {
        if (!region->source == !region->scalar_reason)
            return "a region has both a source and a reason to be scalar, or neither";
        if (region->source &&
            region->source->blocks.count != LLVMCountBasicBlocks(region->source->function))
            return "a flow is out of date";
    }
    return NULL;
}

const char *check_planned(struct kernel *kernel)
{
    FOR_EACH(const struct region *, region, kernel->plan.regions) {
        if ((region->tile.lanes > 1) == (region->scalar_reason != NOT_SCALAR))
            return "a region has both a vector tile and a reason to be scalar, or neither";
        if (tile_width(region->tile) > MOST_WIDTH || tile_parts(region->tile) > MOST_PARTS ||
            region->tile.rows > MOST_ROWS ||
            (LLVMGetFirstUse(LLVMGetParam(region->scalar, PARAMETER_ARENA)) &&
             kernel->plan.block_width % tile_width(region->tile)))
            return "a tile is too large";
    }
    return NULL;
}

const char *check_widened(struct kernel *kernel)
{
    FOR_EACH(const struct region *, region, kernel->plan.regions)
        if (region->source || (region->tile.lanes > 1) != (region->fast || region->masked))
            return "a region's code does not fit its tile";
    /* A region with sub-groups keeps its scalar function, which is never called. */
    return check_intrinsics(kernel, ONLY(MARK) | (kernel->facts.uses_sub_groups ? ONLY(YIELD) : 0),
                            TRAIT_SUB_GROUP);
}

const char *check_assembled(struct kernel *kernel)
{
    if (!kernel->work_group || !LLVMGetNamedGlobal(kernel->ir.module, WEFT_CODE_SYMBOL))
        return "the work-group function is not exported";
    return check_ir(kernel);
}

const char *check_finished(struct kernel *kernel)
{
    if (intrinsic_find(kernel->ir.module, INTRINSIC_ITEM))
        return "a region is not inlined";
    return check_intrinsics(kernel, 0, 0);
}
