/* Lowers the alignment of each load and store to what its offset from its object shows. Programs
 * cast a pointer to bytes into one to words wherever it points, and x86 CPUs forgive them. But an
 * interleaved array and a table in registers are only right for accesses that stay in one element.
 */
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

/* Has every bit that may be the lowest of the pointer's offset from its object. */
static uint64_t lowest_bits(struct kernel *kernel, struct evolution *evolution,
                            LLVMValueRef pointer, struct map *merges)
{
    LLVMTargetDataRef layout = kernel->ir.layout;
    struct bridge_offset offset;
    uint64_t bits = 0;
    for (;; pointer = LLVMGetOperand(pointer, 0)) {
        if (ir_opcode(pointer) == LLVMAddrSpaceCast)
            continue;
        if (!bridge_offset_of(layout, pointer, &offset))
            break;
        bits |= (uint64_t)offset.constant;
        for (unsigned i = 0; i < offset.count; i++)
            bits |= (uint64_t)offset.scales[i]
                    << evolution_low_zeros(evolution, offset.indices[i]) % 64;
    }
    if ((!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer)) || map_get(merges, pointer))
        return bits;
    map_put(&kernel->arena, merges, pointer, pointer);
    for (unsigned i = LLVMIsASelectInst(pointer) != NULL; i < ir_operand_count(pointer); i++)
        bits |= lowest_bits(kernel, evolution, LLVMGetOperand(pointer, i), merges);
    return bits;
}

bool doubt_alignment(struct kernel *kernel, LLVMValueRef access)
{
    if (!ir_is_plain_access(access))
        return false;
    struct evolution *evolution =
        kernel_evolution(kernel, LLVMGetBasicBlockParent(LLVMGetInstructionParent(access)));
    uint64_t claimed = LLVMGetAlignment(access);
    uint64_t bits = claimed | lowest_bits(kernel, evolution, ir_address(access), &(struct map){0});
    LLVMSetAlignment(access, bits & -bits);
    return claimed != (bits & -bits);
}
