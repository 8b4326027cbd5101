/* Rewrites an address that differs among work-items as its object, plus a constant, plus an offset
 * that is computed in 32 bits.
 *
 * That is sound when the object is no larger than WEFT_COMPACT_LIMIT. An access that is really made
 * lies inside the object, so its offset is known from its low 32 bits. Extensions and wrap-around
 * in the index then no longer matter: a strided offset is a strided address, even where the first
 * lane is off and its own index has wrapped. Gathers get 32-bit indices too, and so do pointers
 * that move through their object. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/prepare/passes.h"
#include "kernels/compiler/ir/bridge.h"
#include "kernels/compiler/ir/offsets.h"

/* Constants stay this small, so that an offset without them still fits. */
static const int64_t most_constant = WEFT_COMPACT_LIMIT / 4;

enum { MOST_DEPTH = 24 };

/* `variable` + `constant`, modulo 2^32. `variable` may be NULL. */
struct sum {
    LLVMValueRef variable;
    int32_t constant;
};

struct narrower {
    struct kernel *kernel;
    const struct shapes *shapes;
    struct map sums; /* integer -> its low bits, computed right after it */
    struct offsets offsets;
};

static struct sum add(struct ir *ir, struct sum a, struct sum b)
{
    int32_t constant = (int32_t)((uint32_t)a.constant + (uint32_t)b.constant);
    if (!a.variable || !b.variable)
        return (struct sum){a.variable ? a.variable : b.variable, constant};
    return (struct sum){ir_binary(ir, LLVMAdd, a.variable, b.variable), constant};
}

static struct sum scale(struct ir *ir, struct sum sum, int64_t factor)
{
    return (struct sum){sum.variable ? ir_binary_constant(ir, LLVMMul, sum.variable, factor) : NULL,
                        (int32_t)((uint32_t)sum.constant * (uint32_t)factor)};
}

static LLVMValueRef total(struct ir *ir, struct sum sum)
{
    return sum.variable ? ir_binary_constant(ir, LLVMAdd, sum.variable, sum.constant)
                        : ir_constant(ir->i32, sum.constant);
}

static struct sum low_bits(struct narrower *narrower, LLVMValueRef value, unsigned depth);

/* The operand whose low 32 bits an instruction keeps, or NULL. */
static LLVMValueRef same_low_bits(LLVMValueRef value)
{
    LLVMOpcode opcode = ir_opcode(value);
    int64_t right, left;
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc)
        return LLVMGetOperand(value, 0);
    if (!LLVMIsABinaryOperator(value) || !ir_is_constant(LLVMGetOperand(value, 1), &right))
        return NULL;
    LLVMValueRef inner = LLVMGetOperand(value, 0);
    if (opcode == LLVMAnd && (uint32_t)right == UINT32_MAX)
        return inner;
    bool shifts_back = (opcode == LLVMAShr || opcode == LLVMLShr) && ir_opcode(inner) == LLVMShl &&
                       ir_is_constant(LLVMGetOperand(inner, 1), &left) && left == right;
    return shifts_back && LLVMGetIntTypeWidth(LLVMTypeOf(value)) - right >= 32
               ? LLVMGetOperand(inner, 0)
               : NULL;
}

/* LLVM writes `(long)(int)x * 4` as `x << 32 >> 30`, and `(long)((int)x + 1)` with a sum inside. */
static bool is_shifted_back(LLVMValueRef value, int64_t shift, unsigned depth)
{
    int64_t right;
    if (ir_is_constant(value, &right))
        return !(right & ((INT64_C(1) << shift) - 1));
    if (!depth || !LLVMIsABinaryOperator(value))
        return false;
    LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
    switch (ir_opcode(value)) {
    case LLVMShl:
        return ir_is_constant(b, &right) && right >= shift && right < 64;
    case LLVMMul:
        return LLVMIsAConstantInt(b) && is_shifted_back(b, shift, 0);
    case LLVMAdd:
        return is_shifted_back(a, shift, depth - 1) && is_shifted_back(b, shift, depth - 1);
    default:
        return false;
    }
}

/* The low bits of `value >> shift`, where is_shifted_back() holds, computed before `user`. */
static struct sum shift_back(struct narrower *narrower, LLVMValueRef user, LLVMValueRef value,
                             int64_t shift, unsigned depth)
{
    struct ir *ir = &narrower->kernel->ir;
    int64_t right = 0;
    if (ir_is_constant(value, &right))
        return (struct sum){NULL, (int32_t)(right >> shift)};
    LLVMValueRef a = LLVMGetOperand(value, 0), b = LLVMGetOperand(value, 1);
    if (ir_opcode(value) == LLVMAdd) {
        struct sum first = shift_back(narrower, user, a, shift, depth);
        struct sum second = shift_back(narrower, user, b, shift, depth);
        ir_before(ir, user);
        return add(ir, first, second);
    }
    struct sum operand = low_bits(narrower, a, depth + 1);
    ir_is_constant(b, &right);
    ir_before(ir, user);
    return scale(ir, operand,
                 ir_opcode(value) == LLVMMul ? right >> shift : INT64_C(1) << (right - shift));
}

static bool narrow_operation(struct narrower *narrower, LLVMValueRef value, unsigned depth,
                             struct sum *result)
{
    struct ir *ir = &narrower->kernel->ir;
    LLVMOpcode opcode = ir_opcode(value);
    bool is_wide = LLVMTypeOf(value) == ir->i64;
    int64_t right = 0;
    if (!LLVMIsABinaryOperator(value))
        return false;
    bool has_constant = ir_is_constant(LLVMGetOperand(value, 1), &right);
    if ((opcode == LLVMAShr || opcode == LLVMLShr) && is_wide && has_constant && right > 0 &&
        right <= 32 && is_shifted_back(LLVMGetOperand(value, 0), right, 3)) {
        *result = shift_back(narrower, value, LLVMGetOperand(value, 0), right, depth);
        return true;
    }
    if (opcode == LLVMOr && LLVMGetIsDisjoint(value))
        opcode = LLVMAdd;
    bool scales =
        has_constant && (opcode == LLVMMul || (opcode == LLVMShl && (uint64_t)right < 63));
    bool is_bitwise =
        opcode == LLVMMul || opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
    if (!scales && opcode != LLVMAdd && opcode != LLVMSub && !(is_wide && is_bitwise))
        return false;

    struct sum a = low_bits(narrower, LLVMGetOperand(value, 0), depth + 1);
    struct sum b = low_bits(narrower, LLVMGetOperand(value, 1), depth + 1);
    ir_before(ir, value);
    if (scales)
        *result = scale(ir, a, opcode == LLVMMul ? right : INT64_C(1) << right);
    else if (is_bitwise && opcode != LLVMAdd)
        *result = (struct sum){ir_binary(ir, opcode, total(ir, a), total(ir, b)), 0};
    else
        *result = add(ir, a, opcode == LLVMSub ? scale(ir, b, -1) : b);
    return true;
}

/* `value` has at least 32 bits. */
static struct sum low_bits(struct narrower *narrower, LLVMValueRef value, unsigned depth)
{
    struct ir *ir = &narrower->kernel->ir;
    int64_t constant;
    if (ir_is_constant(value, &constant))
        return (struct sum){NULL, (int32_t)constant};
    struct sum *sum = map_get(&narrower->sums, value);
    if (sum)
        return *sum;
    sum = ARENA_NEW(&narrower->kernel->arena, struct sum, 1);
    LLVMValueRef inner = depth < MOST_DEPTH ? same_low_bits(value) : NULL;
    if (inner && LLVMGetIntTypeWidth(LLVMTypeOf(inner)) >= 32) {
        *sum = low_bits(narrower, inner, depth + 1);
    } else if (inner) {
        ir_before(ir, value);
        sum->variable = LLVMBuildCast(ir->builder, ir_opcode(value), inner, ir->i32, "");
    } else if (depth >= MOST_DEPTH || !narrow_operation(narrower, value, depth, sum)) {
        if (!LLVMIsAConstant(value))
            ir_after(ir, value);
        sum->variable = ir_resize(ir, value, ir->i32);
    }
    map_put(&narrower->kernel->arena, &narrower->sums, value, sum);
    return *sum;
}

static bool is_offset_of_pointer(const struct ir *ir, LLVMValueRef pointer,
                                 struct bridge_offset *offset)
{
    *offset = (struct bridge_offset){0};
    if (ir_opcode(pointer) == LLVMAddrSpaceCast)
        return true;
    if (!bridge_offset_of(ir->layout, pointer, offset))
        return false;
    for (unsigned i = 0; i < offset->count; i++)
        if (LLVMGetIntTypeWidth(LLVMTypeOf(offset->indices[i])) < 32)
            return false;
    return true;
}

/* NULL unless a pointer differs among work-items, and stays in one compact object. */
static LLVMValueRef object_of_varying(const struct narrower *narrower, LLVMValueRef pointer)
{
    LLVMValueRef object =
        shape_is_uniform(shape_of(narrower->shapes, pointer)) ? NULL : only_object(pointer);
    return object && object != pointer && is_compact_object(narrower->kernel, object) ? object
                                                                                      : NULL;
}

static void narrow_access(struct narrower *narrower, LLVMValueRef access)
{
    struct ir *ir = &narrower->kernel->ir;
    LLVMValueRef pointer = ir_address(access);
    struct sum parts[2] = {0}; /* of the uniform terms, and of the others */
    struct bridge_offset offset;
    for (; is_offset_of_pointer(ir, pointer, &offset); pointer = LLVMGetOperand(pointer, 0)) {
        parts[0] = add(ir, parts[0], (struct sum){NULL, (int32_t)offset.constant});
        for (unsigned i = 0; i < offset.count; i++) {
            struct sum *part =
                &parts[!shape_is_uniform(shape_of(narrower->shapes, offset.indices[i]))];
            struct sum index = low_bits(narrower, offset.indices[i], 0);
            ir_before(ir, access);
            *part = add(ir, *part, scale(ir, index, offset.scales[i]));
        }
    }
    LLVMValueRef object = object_of_varying(narrower, pointer);
    /* The lanes of a pointer that moves through its object would otherwise take 64 bits each. */
    if (object) {
        struct sum moved = {offset_in(&narrower->offsets, object, pointer), 0};
        ir_before(ir, access);
        parts[1] = add(ir, parts[1], moved);
        pointer = object;
    }
    ir_before(ir, access);
    struct sum sum = add(ir, parts[1], parts[0]);
    if (sum.constant > most_constant || sum.constant < -most_constant)
        sum = (struct sum){total(ir, sum), 0};
    pointer = ir_offset_constant(ir, pointer, sum.constant);
    LLVMSetOperand(access, ir_address_operand(access),
                   sum.variable ? ir_offset(ir, pointer, sum.variable) : pointer);
}

bool narrow_addresses(struct kernel *kernel, const struct flow *flow)
{
    LLVMValueRef function = flow->function;
    struct narrower narrower = {kernel, shapes_of_group(kernel, flow),
                                .offsets = {&kernel->ir, &kernel->arena, .type = kernel->ir.i32}};
    FOR_BODY(instruction, function)
        if (ir_address_operand(instruction) >= 0 &&
            !shape_is_uniform(shape_of(narrower.shapes, ir_address(instruction))) &&
            points_into_compact_object(kernel, ir_address(instruction)))
            narrow_access(&narrower, instruction);
    /* What was rewritten has left its old form unused. */
    return kernel_run(kernel, function, "early-cse,adce");
}
