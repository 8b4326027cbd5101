/* Turns memcpy and memset of a constant length into loads and stores, which can be widened. They
 * come from structure copies and array initializers. Those of any length over a private array
 * become loops: optimizers that make SPIR-V turn loops into them. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

enum { MOST_UNROLLED = 32 };

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* A private array is laid out best when all of its accesses have the size of its elements. */
static uint64_t preferred_bytes(const struct ir *ir, LLVMValueRef pointer)
{
    LLVMValueRef object = only_object(pointer);
    if (!LLVMIsAAllocaInst(object))
        return UINT64_MAX;
    LLVMTypeRef type = LLVMGetAllocatedType(object);
    while (ir_is_kind(type, LLVMArrayTypeKind) || ir_is_kind(type, LLVMVectorTypeKind))
        type = LLVMGetElementType(type);
    return ir_is_kind(type, LLVMStructTypeKind) ? UINT64_MAX : ir_bytes(ir, type);
}

static uint64_t alignment_of(LLVMValueRef call, unsigned operand)
{
    unsigned kind = ir_attribute_kind("align");
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, operand + 1, kind);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

static uint64_t piece_bytes(const struct ir *ir, LLVMValueRef call, unsigned pointers,
                            uint64_t alignment)
{
    uint64_t bytes = UINT64_MAX;
    for (unsigned i = 0; i < pointers; i++) {
        bytes = least(bytes, preferred_bytes(ir, LLVMGetOperand(call, i)));
        alignment = least(alignment, alignment_of(call, i));
    }
    return least(bytes == UINT64_MAX ? sizeof(uint32_t) : bytes, alignment);
}

static LLVMValueRef read_piece(struct ir *ir, LLVMValueRef source, LLVMValueRef offset,
                               unsigned bytes)
{
    LLVMTypeRef type = ir_integer_type(ir, 8 * bytes);
    if (ir_is_kind(LLVMTypeOf(source), LLVMPointerTypeKind))
        return ir_load(ir, type, ir_offset(ir, source, offset), bytes);
    return ir_binary_constant(ir, LLVMMul, ir_resize(ir, source, type), 0x0101010101010101);
}

static void expand_to_loop(struct ir *ir, LLVMValueRef call, unsigned bytes)
{
    LLVMValueRef target = LLVMGetOperand(call, 0), source = LLVMGetOperand(call, 1);
    LLVMValueRef length = LLVMGetOperand(call, 2);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(call), after = bridge_split_block(call);
    ir_locate(ir, call);
    ir_reopen(ir, before);
    if (!LLVMIsAConstant(length)) {
        LLVMBasicBlockRef some = ir_new_block(ir, "some_bytes");
        LLVMBuildCondBr(ir->builder, ir_compare_constant(ir, LLVMIntNE, length, 0), some, after);
        ir_at_end(ir, some);
    }
    struct ir_loop loop = ir_loop_begin(ir, ir_constant(ir->i64, 0));
    ir_store(ir, read_piece(ir, source, loop.counter, bytes), ir_offset(ir, target, loop.counter),
             bytes);
    ir_loop_end(ir, loop, bytes, length);
    LLVMBuildBr(ir->builder, after);
    ir_locate(ir, NULL);
}

static void expand_unrolled(struct ir *ir, LLVMValueRef call, unsigned bytes, int64_t count)
{
    LLVMValueRef target = LLVMGetOperand(call, 0), source = LLVMGetOperand(call, 1);
    LLVMValueRef pieces[MOST_UNROLLED];
    ir_before(ir, call);
    for (int64_t i = 0; i < count; i++)
        pieces[i] = read_piece(ir, source, ir_constant(ir->i64, i * bytes), bytes);
    for (int64_t i = 0; i < count; i++)
        ir_store(ir, pieces[i], ir_offset_constant(ir, target, i * bytes), bytes);
}

static bool expand_call(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    unsigned pointers = ir_calls(call, "llvm.memcpy.") ? 2 : ir_calls(call, "llvm.memset.");
    int64_t length = 0; /* unless it is constant */
    if (!pointers || (ir_is_constant(LLVMGetOperand(call, 2), &length) && length <= 0))
        return false;
    unsigned zeros = length ? (unsigned)__builtin_ctzll(length)
                            : evolution_low_zeros(kernel_evolution(kernel, kernel->item),
                                                  LLVMGetOperand(call, 2));
    unsigned bytes = (unsigned)piece_bytes(ir, call, pointers, UINT64_C(1) << zeros % 64);
    /* Any other length must go by whole elements: the C library is faster than a loop over bytes.
     */
    if (!length && (LLVMTypeOf(LLVMGetOperand(call, 2)) != ir->i64 ||
                    (bytes != preferred_bytes(ir, LLVMGetOperand(call, 0)) &&
                     bytes != preferred_bytes(ir, LLVMGetOperand(call, pointers - 1)))))
        return false;
    if (length && length / bytes <= MOST_UNROLLED)
        expand_unrolled(ir, call, bytes, length / bytes);
    else
        expand_to_loop(ir, call, bytes);
    LLVMInstructionEraseFromParent(call);
    kernel_forget_evolution(kernel);
    return true;
}

bool expand_memory_intrinsics(struct kernel *kernel)
{
    bool changed = false;
    FOR_BODY(call, kernel->item)
        changed |= expand_call(kernel, call);
    return changed;
}

static bool may_be_local(LLVMValueRef operand)
{
    return ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind) &&
           (ir_space(operand) == SPACE_LOCAL ||
            (ir_space(operand) == SPACE_GENERIC && !points_into_private_memory(operand)));
}

/* The checks find races, and follow unset values, in loads and stores. */
bool expand_checked_copies(struct kernel *kernel)
{
    if (kernel_has_flag(kernel, WEFT_VARIANT_GLOBAL_RACES | WEFT_VARIANT_TAINTS))
        return expand_memory_intrinsics(kernel);
    bool changed = false;
    FOR_BODY(call, kernel->item)
        changed |=
            LLVMIsAMemIntrinsic(call) &&
            (may_be_local(LLVMGetOperand(call, 0)) || may_be_local(LLVMGetOperand(call, 1))) &&
            expand_call(kernel, call);
    return changed;
}

/* Hints that have served would be wrong, or in the way, in vector code. */
bool drop_hints(struct kernel *kernel)
{
    bool changed = false;
    FOR_BODY(call, kernel->item)
        if (ir_calls(call, "llvm.lifetime.") || ir_calls(call, "llvm.assume") ||
            ir_calls(call, "llvm.experimental.noalias.") || ir_calls(call, "llvm.prefetch")) {
            LLVMInstructionEraseFromParent(call);
            changed = true;
        }
    return changed;
}
