/* Where a group's rows or its sub-groups are shorter than a register, neighbouring parts share one
 * for their arithmetic. Accesses and masks still go part by part, so each result is split again,
 * and the slices that nothing but the next join reads are deleted later. */
#include "kernels/compiler/backend/widen/widen.h"

unsigned joined_parts(const struct widener *widener, LLVMTypeRef type)
{
    return ir_member_count(type) || ir_is_kind(type, LLVMPointerTypeKind)
               ? 1
               : tile_joined_parts(widener->tile);
}

/* The vector that a part is that slice of, or NULL. */
static LLVMValueRef whole_of(LLVMValueRef part, unsigned index, unsigned count)
{
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(part));
    if (!LLVMIsAShuffleVectorInst(part))
        return NULL;
    for (unsigned lane = 0; lane < lanes; lane++)
        if (LLVMGetMaskValue(part, lane) != (int)(index * lanes + lane))
            return NULL;
    LLVMValueRef whole = LLVMGetOperand(part, 0);
    return LLVMGetVectorSize(LLVMTypeOf(whole)) == count * lanes ? whole : NULL;
}

/* See joined_splats in emit/workarounds.c. */
static LLVMValueRef kept_apart(struct ir *ir, LLVMValueRef part)
{
    bool is_splat =
        LLVMIsAShuffleVectorInst(part) && LLVMIsAInsertElementInst(LLVMGetOperand(part, 0));
    return is_splat && ir_is_float(LLVMTypeOf(part))
               ? ir_operation(ir, "llvm.arithmetic.fence", VALUES(part))
               : part;
}

static LLVMValueRef join(struct ir *ir, const LLVMValueRef *parts, unsigned count)
{
    if (count == 1 || !ir_is_kind(LLVMTypeOf(parts[0]), LLVMVectorTypeKind))
        return parts[0];
    LLVMValueRef whole = whole_of(parts[0], 0, count);
    for (unsigned i = 1; i < count; i++)
        whole = whole_of(parts[i], i, count) == whole ? whole : NULL;
    if (whole)
        return whole;
    LLVMValueRef pieces[MOST_PARTS];
    for (unsigned i = 0; i < count; i++)
        pieces[i] = parts[0] == parts[count - 1] ? parts[i] : kept_apart(ir, parts[i]);
    return ir_concatenate(ir, pieces, count);
}

struct lanes join_parts(struct widener *widener, const struct lanes *lanes, unsigned count)
{
    struct lanes joined = {0};
    for (unsigned p = 0; p < widener->parts; p += count)
        joined.part[p / count] = join(widener->ir, &lanes->part[p], count);
    return joined;
}

struct lanes split_parts(struct widener *widener, const struct lanes *joined, unsigned count)
{
    if (count == 1)
        return *joined;
    struct lanes lanes = {0};
    for (unsigned p = 0; p < widener->parts; p++)
        lanes.part[p] = ir_slice(widener->ir, joined->part[p / count],
                                 p % count * widener->tile.lanes, 1, widener->tile.lanes);
    return lanes;
}

struct widener joined_widener(const struct widener *widener, unsigned count)
{
    struct widener joined = *widener;
    joined.tile.lanes *= count;
    joined.parts /= count;
    return joined;
}
