/* The stride of an arithmetic instruction whose operands are all strided, and the rule that gives
 * it. Strides wrap around like the integers that they belong to. */
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/ir/bridge.h"

#include <stdlib.h>

/* Larger strides are of no use, and these cannot overflow. */
static const int64_t most_stride = 1 << 23;

static const struct stride none = {RULE_NONE, 0, 0};

static int64_t stride_at(const struct shapes *shapes, LLVMValueRef instruction, unsigned operand)
{
    return shape_of(shapes, LLVMGetOperand(instruction, operand)).stride;
}

static bool small_constant(LLVMValueRef value, int64_t *number)
{
    return ir_is_constant(value, number) && *number >= -most_stride && *number <= most_stride;
}

static struct stride linear(int64_t stride)
{
    return (struct stride){RULE_LINEAR, 0, stride};
}

/* The distance from a row's first lane to its last. */
static int64_t span(const struct shapes *shapes, int64_t stride)
{
    return llabs(stride) * (shapes->tile.columns - 1);
}

/* A guard looks at the ends of a row, so the row must not go round its type's range. */
static struct stride guarded(const struct shapes *shapes, LLVMValueRef instruction,
                             struct stride stride)
{
    for (unsigned i = 0; i < ir_operand_count(instruction); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, i));
        if (!ir_is_kind(type, LLVMIntegerTypeKind) || LLVMGetIntTypeWidth(type) > 64 ||
            4 * span(shapes, stride_at(shapes, instruction, i)) >> (LLVMGetIntTypeWidth(type) - 1) >
                1)
            return none;
    }
    return stride;
}

static struct stride address_stride(const struct shapes *shapes, LLVMValueRef gep)
{
    struct bridge_offset offset;
    if (!bridge_offset_of(shapes->kernel->ir.layout, gep, &offset))
        return none;
    int64_t sum = stride_at(shapes, gep, 0);
    /* An index of 32 bits comes from addresses.c, which shows that it does not wrap. */
    for (unsigned i = 0; i < offset.count; i++) {
        int64_t stride = shape_of(shapes, offset.indices[i]).stride;
        if (stride && (llabs(offset.scales[i]) > most_stride ||
                       LLVMGetIntTypeWidth(LLVMTypeOf(offset.indices[i])) < 32))
            return none;
        sum += stride * offset.scales[i];
    }
    return linear(sum);
}

/* `divisor` is 0 unless it is a positive constant. */
static struct stride quotient_stride(const struct shapes *shapes, int64_t stride, int64_t divisor)
{
    if (divisor && stride % divisor == 0)
        return (struct stride){RULE_SCALE, 0, stride / divisor};
    return divisor && span(shapes, stride) >= divisor ? none : (struct stride){RULE_QUOTIENT, 0, 0};
}

static struct stride division_stride(const struct shapes *shapes, LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    LLVMValueRef right = LLVMGetOperand(instruction, 1);
    int64_t stride = stride_at(shapes, instruction, 0), divisor = 0;
    if (!shape_is_uniform(shape_of(shapes, right)))
        return none;
    bool is_constant = ir_is_constant(right, &divisor);
    if (opcode == LLVMLShr || opcode == LLVMAShr)
        divisor = is_constant && divisor >= 0 && divisor < 62 ? INT64_C(1) << divisor : 0;
    if (divisor < 0)
        return none;
    if (opcode != LLVMURem && opcode != LLVMSRem)
        return quotient_stride(shapes, stride, divisor);
    return divisor && span(shapes, stride) >= divisor ? none
                                                      : (struct stride){RULE_REMAINDER, 0, stride};
}

static struct stride bitwise_stride(const struct shapes *shapes, LLVMValueRef instruction,
                                    unsigned carrier)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    int64_t stride = stride_at(shapes, instruction, carrier), mask;
    struct stride keeps = {RULE_KEEP_BITS, carrier, stride};
    if (!ir_is_constant(LLVMGetOperand(instruction, 1 - carrier), &mask))
        return guarded(shapes, instruction, keeps);
    if (opcode == LLVMXor && mask == -1)
        return linear(-stride);
    /* These bits differ along every row. */
    int64_t differing =
        (int64_t)(UINT64_MAX >> __builtin_clzll(span(shapes, stride))) & -(stride & -stride);
    if ((mask & differing) == (opcode == LLVMAnd ? differing : 0))
        return guarded(shapes, instruction, keeps);
    /* LLVM writes `63 - i` as `i ^ 63`. */
    if (opcode == LLVMXor && (mask & differing) == differing)
        return guarded(shapes, instruction, (struct stride){RULE_FLIP_BITS, carrier, -stride});
    if (opcode == LLVMAnd && !(mask & differing))
        return guarded(shapes, instruction, (struct stride){RULE_DROP_BITS, carrier, 0});
    return none;
}

static struct stride select_stride(const struct shapes *shapes, LLVMValueRef select)
{
    int64_t yes = stride_at(shapes, select, 1), no = stride_at(shapes, select, 2);
    if (yes == no)
        return linear(yes);
    if ((yes && no) || !shape_of(shapes, LLVMGetOperand(select, 0)).is_guarded)
        return none;
    return (struct stride){RULE_SELECT, yes ? 1 : 2, yes + no};
}

bool is_clamp(LLVMValueRef call)
{
    return ir_calls(call, "llvm.smin.") || ir_calls(call, "llvm.smax.") ||
           ir_calls(call, "llvm.umin.") || ir_calls(call, "llvm.umax.");
}

static struct stride binary_stride(const struct shapes *shapes, LLVMValueRef instruction)
{
    int64_t left = stride_at(shapes, instruction, 0), right = stride_at(shapes, instruction, 1);
    int64_t factor;
    bool has_factor = small_constant(LLVMGetOperand(instruction, 1), &factor);
    switch (ir_opcode(instruction)) {
    case LLVMAdd:
        return linear(left + right);
    case LLVMSub:
        return linear(left - right);
    case LLVMMul:
        return has_factor ? linear(left * factor) : none;
    case LLVMShl:
        return has_factor && factor >= 0 && factor <= 32 ? linear(left * (INT64_C(1) << factor))
                                                         : none;
    case LLVMICmp:
        return guarded(shapes, instruction, (struct stride){RULE_COMPARE, 0, 0});
    case LLVMLShr:
    case LLVMAShr:
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return guarded(shapes, instruction, division_stride(shapes, instruction));
    case LLVMOr:
        if (LLVMGetIsDisjoint(instruction))
            return linear(left + right);
        /* fall through */
    case LLVMAnd:
    case LLVMXor:
        return left && right ? none : bitwise_stride(shapes, instruction, !left);
    default:
        if (!is_clamp(instruction) || (left && right))
            return none;
        return guarded(shapes, instruction, (struct stride){RULE_CLAMP, !left, left + right});
    }
}

static struct stride unwrapped_stride(const struct shapes *shapes, LLVMValueRef instruction)
{
    int64_t first = stride_at(shapes, instruction, 0);
    switch (ir_opcode(instruction)) {
    case LLVMGetElementPtr:
        return address_stride(shapes, instruction);
    case LLVMSelect:
        return select_stride(shapes, instruction);
    case LLVMTrunc:
    case LLVMFreeze:
    case LLVMAddrSpaceCast:
    case LLVMPtrToInt:
        return linear(first);
    case LLVMIntToPtr:
        return LLVMTypeOf(LLVMGetOperand(instruction, 0)) == shapes->kernel->ir.i64 ? linear(first)
                                                                                    : none;
    case LLVMZExt:
    case LLVMSExt:
        /* Ids are far from wrapping. */
        if (LLVMIsAArgument(LLVMGetOperand(instruction, 0)))
            return linear(first);
        return guarded(shapes, instruction, (struct stride){RULE_EXTEND, 0, first});
    default:
        return ir_operand_count(instruction) == 2 ? binary_stride(shapes, instruction) : none;
    }
}

struct stride stride_of(const struct shapes *shapes, LLVMValueRef instruction)
{
    bool is_uniform = true, is_row_uniform = true;
    FOR_OPERANDS(operand, instruction) {
        is_uniform &= shape_is_uniform(shape_of(shapes, operand));
        is_row_uniform &= shape_of(shapes, operand).stride == 0;
    }
    /* Bases are computed even for rows with no lane on and where guards fail, so they must not
     * trap. */
    if (is_uniform || (is_row_uniform && bridge_is_speculatable(instruction)))
        return linear(0);
    if (is_row_uniform)
        return ir_is_division(instruction) ? binary_stride(shapes, instruction) : none;

    struct stride stride = unwrapped_stride(shapes, instruction);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (!stride.stride)
        return stride;
    if (!ir_is_kind(type, LLVMIntegerTypeKind) && !ir_is_kind(type, LLVMPointerTypeKind))
        return none;
    unsigned bits = ir_bits(&shapes->kernel->ir, type);
    if (bits < 8 || bits > 64)
        return none;
    stride.stride = (int64_t)((uint64_t)stride.stride << (64 - bits)) >> (64 - bits);
    return llabs(stride.stride) > most_stride ? none : stride;
}
