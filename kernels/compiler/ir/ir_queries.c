/* The reading half of ir.h. */
#include "kernels/compiler/ir/ir.h"

#include "kernels/compiler/ir/arena.h"

#include <string.h>

LLVMValueRef ir_first(LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef ir_next(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef ir_next_phi(LLVMValueRef phi)
{
    return LLVMIsAPHINode(LLVMGetNextInstruction(phi));
}

unsigned ir_instruction_count(LLVMValueRef function)
{
    unsigned count = 0;
    FOR_BODY(instruction, function)
        count++;
    return count;
}

LLVMOpcode ir_opcode(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

const char *ir_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

const char *ir_callee_name(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? ir_name(LLVMGetCalledValue(value)) : "";
}

bool ir_calls(LLVMValueRef value, const char *prefix)
{
    return !strncmp(ir_callee_name(value), prefix, strlen(prefix));
}

unsigned ir_operand_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

bool ir_is_constant(LLVMValueRef value, int64_t *number)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMIsAConstantInt(value) || !ir_is_kind(type, LLVMIntegerTypeKind) ||
        LLVMGetIntTypeWidth(type) > 64)
        return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}

LLVMIntPredicate ir_signed_predicate(LLVMValueRef comparison)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    bool is_unsigned = predicate >= LLVMIntUGT && predicate <= LLVMIntULE;
    return is_unsigned ? predicate + (LLVMIntSGT - LLVMIntUGT) : predicate;
}

bool ir_is_division(LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

bool ir_is_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

LLVMTypeRef ir_element_type(LLVMTypeRef type)
{
    return ir_is_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
}

bool ir_is_float(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(ir_element_type(type));
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

unsigned ir_bits(const struct ir *ir, LLVMTypeRef type)
{
    return (unsigned)LLVMSizeOfTypeInBits(ir->layout, type);
}

uint64_t ir_bytes(const struct ir *ir, LLVMTypeRef type)
{
    return LLVMABISizeOfType(ir->layout, type);
}

unsigned ir_space(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(ir_element_type(LLVMTypeOf(pointer)));
}

LLVMValueRef ir_incoming(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

int ir_address_operand(LLVMValueRef instruction)
{
    switch (ir_opcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return 0;
    case LLVMStore:
        return 1;
    default:
        return -1;
    }
}

LLVMValueRef ir_address(LLVMValueRef access)
{
    return LLVMGetOperand(access, ir_address_operand(access));
}

LLVMTypeRef ir_access_type(LLVMValueRef access)
{
    if (LLVMIsALoadInst(access))
        return LLVMTypeOf(access);
    return LLVMTypeOf(LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 0 : 1));
}

bool ir_is_plain_access(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
           !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

bool ir_is_synchronizing_read(LLVMValueRef instruction)
{
    return ir_address_operand(instruction) >= 0 && !LLVMIsAStoreInst(instruction) &&
           !ir_is_plain_access(instruction);
}

bool ir_branch_weights(LLVMValueRef branch, int64_t weights[2])
{
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(branch)), "prof", 4);
    LLVMValueRef profile = LLVMGetMetadata(branch, kind);
    int count = profile ? LLVMGetNumOperands(profile) : 0;
    return count >= 3 && ir_is_constant(LLVMGetOperand(profile, count - 2), &weights[0]) &&
           ir_is_constant(LLVMGetOperand(profile, count - 1), &weights[1]) && weights[0] > 0 &&
           weights[1] > 0;
}

unsigned ir_metadata_kind(const struct ir *ir, const char *name)
{
    return LLVMGetMDKindIDInContext(ir->context, name, strlen(name));
}

unsigned ir_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       ir_attribute_kind(name));
}

unsigned ir_member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind:
        return (unsigned)LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    default:
        return 0;
    }
}

LLVMTypeRef ir_member_type(LLVMTypeRef type, unsigned member)
{
    return ir_is_kind(type, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(type, member)
                                                : LLVMGetElementType(type);
}

bool ir_has_loops(LLVMValueRef function)
{
    struct arena arena = {0};
    struct map seen = {0};
    bool jumps_back = false;
    FOR_BLOCKS(block, function) {
        map_put(&arena, &seen, block, block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            jumps_back |= map_get(&seen, LLVMGetSuccessor(branch, i)) != NULL;
    }
    arena_finish(&arena);
    return jumps_back;
}

bool ir_has_loose_math(LLVMValueRef function)
{
    const LLVMFastMathFlags loose = LLVMFastMathAllowReassoc | LLVMFastMathAllowReciprocal |
                                    LLVMFastMathAllowContract | LLVMFastMathApproxFunc;
    FOR_BODY(instruction, function)
        if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction) & loose)
            return true;
    return false;
}
