#include "kernels/compiler/backend/analysis/forms.h"

#include "kernels/compiler/ir/bridge.h"

bool has_vector_form(const struct shapes *shapes, LLVMValueRef instruction)
{
    unsigned count = ir_operand_count(instruction);
    int64_t member;
    if (count > MOST_VECTOR_OPERANDS || bridge_reads_memory(instruction) ||
        bridge_writes_memory(instruction))
        return false;
    switch (ir_opcode(instruction)) {
    case LLVMExtractElement:
    case LLVMInsertElement:
        return ir_is_constant(LLVMGetOperand(instruction, count - 1), &member) &&
               (uint64_t)member < ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    case LLVMExtractValue:
    case LLVMInsertValue:
    case LLVMFreeze:
        return true;
    case LLVMSelect:
        return !ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    case LLVMCall:
        for (unsigned i = 0; i < count; i++)
            if (ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, i))) ||
                (bridge_operand_stays_scalar(instruction, i) &&
                 !shape_is_uniform(shape_of(shapes, LLVMGetOperand(instruction, i)))))
                return false;
        return intrinsic_has(instruction, TRAIT_NATIVE) ||
               bridge_vector_intrinsic(instruction, shapes->tile.lanes);
    default:
        return !ir_member_count(LLVMTypeOf(instruction)) &&
               !ir_member_count(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    }
}

/* A floating-point sum depends on its order, which only the work-group collectives leave open. */
static bool may_reassociate(const struct shapes *shapes, LLVMValueRef pointer)
{
    const struct kernel *kernel = shapes->kernel;
    int64_t offset;
    return kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH) ||
           (kernel->facts.is_ordered &&
            bridge_strip_constant_offset(kernel->ir.layout, pointer, &offset) ==
                LLVMGetParam(shapes->flow->function, PARAMETER_LOCAL_MEMORY) &&
            offset < WEFT_ALIGNMENT);
}

const struct atomic *combined_atomic(const struct shapes *shapes, LLVMValueRef instruction)
{
    if (!LLVMIsAAtomicRMWInst(instruction) ||
        !shape_is_uniform(shape_of(shapes, ir_address(instruction))))
        return NULL;
    if (LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFAdd &&
        !may_reassociate(shapes, ir_address(instruction)))
        return NULL;
    return atomic_of(instruction);
}
