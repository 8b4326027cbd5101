/* Moves private variables from the stack to the arena, which holds blocks of work-items side by
 * side.
 *
 * A variable at offset V of a work-item's private memory starts at V * width in the block. If all
 * of its accesses can be seen, it is interleaved: element E of lane L is at (E * width + L) *
 * element size, so that work-items that use the same index make one vector access. Otherwise each
 * lane has its bytes in one piece. */
#include "kernels/compiler/backend/regions/private.h"
#include "kernels/compiler/backend/regions/passes.h"
#include "kernels/compiler/ir/bridge.h"
#include "kernels/compiler/ir/offsets.h"

uint64_t private_reserve(struct kernel *kernel, uint64_t bytes, uint64_t alignment)
{
    uint64_t offset = round_up(kernel->memory.private_bytes, alignment);
    kernel->memory.private_bytes = offset + bytes;
    if (alignment > kernel->memory.private_alignment)
        kernel->memory.private_alignment = alignment;
    return offset;
}

static LLVMValueRef extended_parameter(struct kernel *kernel, enum parameter parameter)
{
    return ir_resize(&kernel->ir, kernel_parameter(kernel, parameter), kernel->ir.i64);
}

static LLVMValueRef lane_address(struct kernel *kernel, LLVMValueRef offset, uint64_t bytes)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef start =
        ir_binary(ir, LLVMMul, offset, extended_parameter(kernel, PARAMETER_BLOCK_WIDTH));
    LLVMValueRef lane =
        ir_binary_constant(ir, LLVMMul, extended_parameter(kernel, PARAMETER_LANE), (int64_t)bytes);
    return ir_offset(ir, ir_offset(ir, kernel_parameter(kernel, PARAMETER_ARENA), lane), start);
}

LLVMValueRef private_address(struct kernel *kernel, uint64_t offset, uint64_t bytes)
{
    return lane_address(kernel, ir_constant(kernel->ir.i64, (int64_t)offset), bytes);
}

/* Lists the loads, stores and comparisons of the pointers into a variable, which may move through
 * it. Returns false if anything else is done with one, or if an access might straddle two elements.
 */
static bool collect_uses(struct kernel *kernel, LLVMValueRef variable, struct list *uses)
{
    struct ir *ir = &kernel->ir;
    struct list pointers = {0};
    struct map seen = {0};
    list_add_once(&kernel->arena, &pointers, &seen, variable);
    FOR_EACH(LLVMValueRef, pointer, pointers)
        FOR_USERS(user, pointer) {
            bool derives = LLVMIsAPHINode(user) || LLVMIsASelectInst(user) ||
                           ir_opcode(user) == LLVMAddrSpaceCast ||
                           bridge_offset_of(ir->layout, user, &(struct bridge_offset){0});
            if (!derives && !LLVMIsAICmpInst(user) &&
                (!ir_is_plain_access(user) ||
                 (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer) ||
                 LLVMGetAlignment(user) < ir_bytes(ir, ir_access_type(user))))
                return false;
            list_add_once(&kernel->arena, derives ? &pointers : uses, &seen, user);
        }
    /* No pointer may be joined or compared with one into another object. */
    FOR_EACH(LLVMValueRef, use, *uses)
        if (LLVMIsAICmpInst(use))
            list_append(&kernel->arena, &pointers, use);
    FOR_EACH(LLVMValueRef, user, pointers)
        FOR_OPERANDS(operand, user)
            if (ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind) &&
                (!map_get(&seen, operand) || LLVMIsALoadInst(operand)))
                return false;
    return true;
}

/* The elements are as large as the largest access. */
static void interleave(struct kernel *kernel, LLVMValueRef variable, const struct list *uses,
                       uint64_t bytes)
{
    struct ir *ir = &kernel->ir;
    struct offsets offsets = {ir, &kernel->arena, .type = ir->i64};
    uint64_t element = 1;
    FOR_EACH(LLVMValueRef, access, *uses)
        while (!LLVMIsAICmpInst(access) && element < ir_bytes(ir, ir_access_type(access)))
            element *= 2;
    uint64_t start = private_reserve(kernel, round_up(bytes, element), element);
    FOR_EACH(LLVMValueRef, access, *uses) {
        LLVMValueRef offset =
            offset_in(&offsets, variable, LLVMGetOperand(access, !LLVMIsALoadInst(access)));
        if (LLVMIsAICmpInst(access)) {
            LLVMValueRef left = offset_in(&offsets, variable, LLVMGetOperand(access, 0));
            ir_before(ir, access);
            LLVMReplaceAllUsesWith(access,
                                   ir_compare(ir, ir_signed_predicate(access), left, offset));
            continue;
        }
        ir_before(ir, access);
        offset = ir_binary_constant(ir, LLVMAdd, offset, (int64_t)start);
        LLVMValueRef address;
        if (ir_bytes(ir, ir_access_type(access)) == element) {
            address = lane_address(kernel, offset, element);
        } else {
            LLVMValueRef whole = ir_binary_constant(ir, LLVMAnd, offset, -(int64_t)element);
            address = ir_offset(ir, lane_address(kernel, whole, element),
                                ir_binary_constant(ir, LLVMAnd, offset, (int64_t)element - 1));
        }
        LLVMSetOperand(access, ir_address_operand(access), address);
        ir_mark(ir, access, INTERLEAVED_METADATA);
        LLVMSetAlignment(access, ir_bytes(ir, ir_access_type(access)));
    }
    ir_replace(variable, LLVMGetPoison(LLVMTypeOf(variable)));
}

static struct list find_variables(struct kernel *kernel)
{
    struct list variables = {0};
    FOR_BODY(instruction, kernel->item)
        if (ir_calls(instruction, "llvm.lifetime."))
            LLVMInstructionEraseFromParent(instruction);
        else if (LLVMIsAAllocaInst(instruction))
            list_append(&kernel->arena, &variables, instruction);
    return variables;
}

static uint64_t bytes_of(struct kernel *kernel, LLVMValueRef variable)
{
    int64_t count = 1;
    if (!ir_is_constant(LLVMGetOperand(variable, 0), &count))
        kernel_fail(kernel, "a private array's length is not a constant");
    return (uint64_t)count * ir_bytes(&kernel->ir, LLVMGetAllocatedType(variable));
}

bool interleave_private_arrays(struct kernel *kernel)
{
    struct list variables = find_variables(kernel);
    bool changed = false;
    FOR_EACH(LLVMValueRef, variable, variables) {
        struct list uses = {0};
        if (collect_uses(kernel, variable, &uses)) {
            interleave(kernel, variable, &uses, bytes_of(kernel, variable));
            changed = true;
        }
    }
    if (changed)
        kernel_run(kernel, kernel->item, "adce,early-cse");
    return changed;
}

bool place_private_memory(struct kernel *kernel)
{
    struct list variables = find_variables(kernel);
    FOR_EACH(LLVMValueRef, variable, variables) {
        uint64_t alignment = LLVMGetAlignment(variable);
        uint64_t bytes = round_up(bytes_of(kernel, variable), alignment);
        ir_before(&kernel->ir, variable);
        ir_replace(variable,
                   private_address(kernel, private_reserve(kernel, bytes, alignment), bytes));
    }
    if (variables.count)
        kernel_run(kernel, kernel->item, "early-cse");
    return variables.count;
}
