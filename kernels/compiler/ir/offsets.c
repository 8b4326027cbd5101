#include "kernels/compiler/ir/offsets.h"

#include "kernels/compiler/ir/bridge.h"

static LLVMValueRef compute(struct offsets *offsets, LLVMValueRef object, LLVMValueRef pointer)
{
    struct ir *ir = offsets->ir;
    int64_t constant;
    if (bridge_strip_constant_offset(ir->layout, pointer, &constant) == object)
        return ir_constant(offsets->type, constant);
    if (LLVMIsAPHINode(pointer)) {
        ir_before(ir, pointer);
        LLVMValueRef merged = LLVMBuildPhi(ir->builder, offsets->type, "");
        map_put(offsets->arena, &offsets->known, pointer, merged);
        for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
            LLVMValueRef offset = offset_in(offsets, object, LLVMGetIncomingValue(pointer, i));
            LLVMAddIncoming(merged, &offset, &(LLVMBasicBlockRef){LLVMGetIncomingBlock(pointer, i)},
                            1);
        }
        return merged;
    }
    if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef yes = offset_in(offsets, object, LLVMGetOperand(pointer, 1));
        LLVMValueRef no = offset_in(offsets, object, LLVMGetOperand(pointer, 2));
        ir_before(ir, pointer);
        return ir_select(ir, LLVMGetOperand(pointer, 0), yes, no);
    }
    if (ir_opcode(pointer) != LLVMAddrSpaceCast &&
        !bridge_offset_of(ir->layout, pointer, &(struct bridge_offset){0})) {
        ir_after(ir, pointer);
        return ir_binary(ir, LLVMSub, LLVMBuildPtrToInt(ir->builder, pointer, offsets->type, ""),
                         LLVMBuildPtrToInt(ir->builder, object, offsets->type, ""));
    }
    LLVMValueRef sum = offset_in(offsets, object, LLVMGetOperand(pointer, 0));
    ir_before(ir, pointer);
    return ir_add_offset_of(ir, sum, pointer);
}

LLVMValueRef offset_in(struct offsets *offsets, LLVMValueRef object, LLVMValueRef pointer)
{
    if (!map_get(&offsets->known, pointer))
        map_put(offsets->arena, &offsets->known, pointer, compute(offsets, object, pointer));
    return map_get(&offsets->known, pointer);
}
