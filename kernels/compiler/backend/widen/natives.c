/* Lowers the operations of natives.h to the target's instructions. */
#include "kernels/compiler/backend/widen/natives.h"
#include "kernels/compiler/backend/widen/passes.h"

#include <string.h>

enum { LANE_BITS = 32, MOST_OPERANDS = 3 };

static LLVMValueRef call_instruction(struct ir *ir, const char *name, const LLVMValueRef *operands,
                                     unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(operands[0]), parameters[MOST_OPERANDS];
    LLVMTypeRef overloads[] = {type, LLVMVectorType(ir->i8, ir_bytes(ir, type))};
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        ir->module, id, overloads, LLVMIntrinsicIsOverloaded(id) ? COUNT_OF(overloads) : 0);
    LLVMGetParamTypes(LLVMGlobalGetValueType(function), parameters);
    LLVMValueRef arguments[MOST_OPERANDS];
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        arguments[i] = i < count ? ir_bit_cast(ir, operands[i], parameters[i])
                                 : LLVMConstAllOnes(parameters[i]);
    return ir_bit_cast(ir, ir_call(ir, function, arguments, LLVMCountParams(function)), type);
}

LLVMValueRef native_apply(struct kernel *kernel, enum native native, const LLVMValueRef *operands,
                          unsigned count)
{
    struct ir *ir = &kernel->ir;
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(operands[0])), size = 0;
    while ((unsigned)LEAST_VECTOR_BITS << size < lanes * LANE_BITS &&
           (unsigned)LEAST_VECTOR_BITS << size < kernel->target->vector_bits &&
           kernel->target->natives[native][size + 1])
        size++;
    unsigned step = (LEAST_VECTOR_BITS << size) / LANE_BITS, pieces = 0;
    LLVMValueRef results[MOST_WIDTH] = {0};
    for (unsigned first = 0; first < lanes; first += step) {
        LLVMValueRef slices[MOST_OPERANDS] = {0};
        for (unsigned i = 0; i < count; i++)
            slices[i] = ir_slice(ir, operands[i], first, 1, step);
        results[pieces++] =
            call_instruction(ir, kernel->target->natives[native][size], slices, count);
    }
    return ir_slice(ir, ir_concatenate(ir, results, pieces), 0, 1, lanes);
}

/* The even or the odd bytes of words, each extended to the half that it lies in. */
static LLVMValueRef to_halves(struct ir *ir, LLVMValueRef words, bool odd, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(words);
    LLVMValueRef halves = ir_bit_cast(
        ir, words, LLVMVectorType(ir_integer_type(ir, 16), 2 * LLVMGetVectorSize(type)));
    if (!odd)
        halves = ir_binary_constant(ir, LLVMShl, halves, 8);
    halves = ir_binary_constant(ir, is_signed ? LLVMAShr : LLVMLShr, halves, 8);
    return ir_bit_cast(ir, halves, type);
}

static enum native dot_instruction(unsigned signs)
{
    return !signs                                            ? NATIVE_UNSIGNED_DOT
           : signs == (DOT_FIRST_SIGNED | DOT_SECOND_SIGNED) ? NATIVE_SIGNED_DOT
                                                             : NATIVE_MIXED_DOT;
}

static LLVMValueRef dot(struct kernel *kernel, LLVMValueRef sum, LLVMValueRef first,
                        LLVMValueRef second, unsigned signs)
{
    struct ir *ir = &kernel->ir;
    const struct target *target = kernel->target;
    if (target->natives[dot_instruction(signs)])
        return signs == DOT_FIRST_SIGNED
                   ? native_apply(kernel, NATIVE_MIXED_DOT, VALUES(sum, second, first))
                   : native_apply(kernel, dot_instruction(signs), VALUES(sum, first, second));
    /* With its top bit flipped, a byte can be read with the other signedness. It is then off by
     * what 0x80 is worth there. The second word is the one that lanes tend to share. */
    unsigned flipped = signs ^ DOT_FIRST_SIGNED;
    if (target->natives[dot_instruction(flipped)]) {
        LLVMValueRef tops = ir_constant(LLVMTypeOf(sum), 0x80808080);
        LLVMValueRef excess = dot(kernel, LLVMConstNull(LLVMTypeOf(sum)), tops, second, flipped);
        return dot(kernel, ir_binary(ir, LLVMSub, sum, excess), ir_binary(ir, LLVMXor, first, tops),
                   second, flipped);
    }
    LLVMValueRef pairs[2];
    for (unsigned odd = 0; odd < 2; odd++)
        pairs[odd] = native_apply(kernel, NATIVE_PAIR_DOT,
                                  VALUES(to_halves(ir, first, odd, signs & DOT_FIRST_SIGNED),
                                         to_halves(ir, second, odd, signs & DOT_SECOND_SIGNED)));
    return ir_binary(ir, LLVMAdd, sum, ir_binary(ir, LLVMAdd, pairs[0], pairs[1]));
}

LLVMValueRef native_operation(struct kernel *kernel, LLVMValueRef call,
                              const LLVMValueRef *operands)
{
    if (intrinsic_is(call, INTRINSIC_ROOT_ESTIMATE))
        return native_apply(kernel, NATIVE_ROOT_ESTIMATE, operands, 1);
    unsigned signs = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 3));
    return dot(kernel, operands[0], operands[1], operands[2], signs);
}

/* What is left after widening has one lane. */
bool lower_natives(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    if (!intrinsic_has(call, TRAIT_NATIVE))
        return false;
    LLVMValueRef operands[MOST_OPERANDS + 1] = {0};
    ir_before(ir, call);
    FOR_OPERANDS(operand, call)
        operands[operand_index] = ir_splat(ir, operand, LEAST_VECTOR_BITS / LANE_BITS);
    ir_replace(call, ir_member(ir, native_operation(kernel, call, operands), 0));
    return true;
}
