/* Splits values of vector types, such as float4, into their components. Each then has a shape of
 * its own, and is widened across work-items like any scalar. */
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

static bool is_vector(LLVMValueRef value)
{
    return ir_is_kind(LLVMTypeOf(value), LLVMVectorTypeKind);
}

/* Targets are little-endian: component 0 is the lowest bits. */
static LLVMValueRef pack(struct ir *ir, LLVMValueRef vector, LLVMTypeRef type)
{
    LLVMTypeRef whole = ir_integer_type(ir, ir_bits(ir, type));
    unsigned bits = ir_bits(ir, LLVMGetElementType(LLVMTypeOf(vector)));
    LLVMValueRef result = NULL;
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(vector)); i++) {
        /* The unused component of a 3-vector must not spoil the others. */
        LLVMValueRef piece = ir_freeze(ir, ir_member(ir, vector, i));
        piece = ir_resize(ir, ir_bit_cast(ir, piece, ir_integer_type(ir, bits)), whole);
        piece = ir_binary_constant(ir, LLVMShl, piece, (int64_t)i * bits);
        result = result ? ir_binary(ir, LLVMOr, result, piece) : piece;
    }
    return ir_bit_cast(ir, result, type);
}

static LLVMValueRef unpack(struct ir *ir, LLVMValueRef scalar, LLVMTypeRef type)
{
    LLVMTypeRef element = LLVMGetElementType(type);
    unsigned bits = ir_bits(ir, element);
    LLVMValueRef whole = ir_bit_cast(ir, scalar, ir_integer_type(ir, ir_bits(ir, type)));
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef piece = ir_binary_constant(ir, LLVMLShr, whole, (int64_t)i * bits);
        piece = ir_bit_cast(ir, ir_resize(ir, piece, ir_integer_type(ir, bits)), element);
        result = ir_with_member(ir, result, i, piece);
    }
    return result;
}

/* LLVM's scalarizer leaves casts between a scalar and a vector alone. */
static void split_cast(struct ir *ir, LLVMValueRef cast)
{
    LLVMValueRef source = LLVMGetOperand(cast, 0);
    ir_before(ir, cast);
    if (is_vector(source) && is_vector(cast)) {
        LLVMTypeRef whole = ir_integer_type(ir, ir_bits(ir, LLVMTypeOf(cast)));
        ir_replace(cast, unpack(ir, pack(ir, source, whole), LLVMTypeOf(cast)));
    } else if (is_vector(source)) {
        ir_replace(cast, pack(ir, source, LLVMTypeOf(cast)));
    } else if (is_vector(cast)) {
        ir_replace(cast, unpack(ir, source, LLVMTypeOf(cast)));
    }
}

/* A vector that is loaded only to be cast to a scalar is loaded as that scalar. Any other access
 * gets its own copy of its address: the scalarizer computes the components' addresses where the
 * vector's is defined, and at a loop's start each would become a counter. */
static void prepare_access(struct ir *ir, LLVMValueRef access)
{
    LLVMUseRef use = LLVMGetFirstUse(access);
    LLVMValueRef cast = use && !LLVMGetNextUse(use) ? LLVMIsABitCastInst(LLVMGetUser(use)) : NULL;
    ir_before(ir, access);
    if (cast && !is_vector(cast) && ir_bits(ir, LLVMTypeOf(cast)) <= 64) {
        bridge_set_type(access, LLVMTypeOf(cast));
        return;
    }
    LLVMSetOperand(access, ir_address_operand(access),
                   ir_offset(ir, ir_address(access), ir_constant(ir->i64, 0)));
}

static bool has_vectors(LLVMValueRef function)
{
    FOR_BODY(instruction, function)
        if (is_vector(instruction) ||
            (LLVMGetNumOperands(instruction) && is_vector(LLVMGetOperand(instruction, 0))))
            return true;
    return false;
}

/* A long vector fills a register by itself, so one work-item at a time may be the better way. The
 * copy skips the passes for barriers and for debugging, so it must need none. */
bool keep_packed_copy(struct kernel *kernel)
{
    enum { LONG_VECTOR = 8 };
    LLVMModuleRef module = kernel->ir.module;
    if (kernel_needs_lanes(kernel) || kernel->request->variant.width ||
        kernel_has_flag(kernel, WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG) ||
        intrinsic_find(module, INTRINSIC_BARRIER) || intrinsic_find(module, INTRINSIC_IS_PRIVATE))
        return false;
    FOR_BODY(instruction, kernel->item)
        if (is_vector(instruction) && LLVMGetVectorSize(LLVMTypeOf(instruction)) >= LONG_VECTOR) {
            kernel->packed = bridge_clone_function(kernel->item, NULL, NULL);
            return true;
        }
    return false;
}

bool scalarize_vectors(struct kernel *kernel)
{
    if (!has_vectors(kernel->item))
        return false;
    kernel->facts.had_vectors = true;
    FOR_BODY(access, kernel->item)
        if (ir_is_plain_access(access) && ir_is_kind(ir_access_type(access), LLVMVectorTypeKind))
            prepare_access(&kernel->ir, access);
    kernel_run(kernel, kernel->item, "expand-reductions,scalarizer<load-store>");
    FOR_BODY(instruction, kernel->item)
        if (ir_opcode(instruction) == LLVMBitCast)
            split_cast(&kernel->ir, instruction);
    kernel_run(kernel, kernel->item, "instsimplify,adce");
    return true;
}
