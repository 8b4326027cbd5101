/* Replaces the library's primitives (kernels/builtins/primitives.h) with the item function's
 * parameters, and with what the variant holds constant. Barriers and sub-group operations remain.
 */
#include "kernels/compiler/backend/lower/passes.h"
#include "kernels/compiler/ir/bridge.h"
#include "weft/image.h"

#include <stddef.h>

static unsigned dimension_of(LLVMValueRef call)
{
    int64_t dimension = 0;
    ir_is_constant(LLVMGetOperand(call, 0), &dimension);
    return (unsigned)dimension;
}

static LLVMValueRef range_field(struct kernel *kernel, size_t field, LLVMValueRef call,
                                unsigned dimension)
{
    LLVMValueRef range = kernel_parameter(kernel, PARAMETER_RANGE);
    return ir_resize(&kernel->ir, kernel_range_field(kernel, range, field, dimension),
                     LLVMTypeOf(call));
}

/* A field of struct weft_range, as the result of `call`. */
#define RANGE(kernel, call, field, dimension)                                                      \
    range_field(kernel, offsetof(struct weft_range, field), call, dimension)

/* Answers a query that takes a dimension, which is that of `call`. */
static LLVMValueRef answer(struct kernel *kernel, enum intrinsic query, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    unsigned d = dimension_of(call);
    switch (query) {
    case INTRINSIC_GLOBAL_ID:
        return ir_resize(ir, kernel_parameter(kernel, PARAMETER_GLOBAL_ID + d), ir->i64);
    case INTRINSIC_GLOBAL_OFFSET:
        return RANGE(kernel, call, offset, d);
    case INTRINSIC_GLOBAL_SIZE:
        return RANGE(kernel, call, global_size, d);
    case INTRINSIC_GROUP_ID:
        return ir_resize(ir, kernel_parameter(kernel, PARAMETER_GROUP_ID + d), ir->i64);
    case INTRINSIC_GROUP_COUNT:
        return RANGE(kernel, call, group_count, d);
    case INTRINSIC_LOCAL_ID:
        return kernel_parameter(kernel, PARAMETER_LOCAL_ID + d);
    default:
        return query == INTRINSIC_LOCAL_SIZE || kernel->request->variant.local_size[0]
                   ? kernel_local_size(kernel, d)
                   : RANGE(kernel, call, local_size, d);
    }
}

static LLVMValueRef lies_in(struct kernel *kernel, LLVMValueRef call, size_t start, size_t bytes)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef distance = ir_binary(ir, LLVMSub, LLVMGetOperand(call, 0),
                                      kernel_context_field(kernel, ir->i64, start));
    return ir_resize(
        ir, ir_compare(ir, LLVMIntULT, distance, kernel_context_field(kernel, ir->i64, bytes)),
        ir->i32);
}

static LLVMValueRef serve(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef types[] = {ir->pointer, ir->i32, ir->i64, ir->i64, ir->i64, ir->i64};
    LLVMValueRef arguments[COUNT_OF(types)] = {
        kernel_context_field(kernel, ir->pointer, offsetof(struct weft_context, server))};
    for (unsigned i = 1; i < COUNT_OF(types); i++)
        arguments[i] = LLVMGetOperand(call, i - 1);
    kernel->facts.calls_driver = true;
    return LLVMBuildCall2(
        ir->builder, LLVMFunctionType(ir->i64, types, COUNT_OF(types), false),
        kernel_context_field(kernel, ir->pointer, offsetof(struct weft_context, serve)), arguments,
        COUNT_OF(types), "");
}

/* Where each group is a row of the range that runs. */
static LLVMValueRef answer_for_row(struct kernel *kernel, enum intrinsic query, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    if (dimension_of(call))
        return ir_constant(LLVMTypeOf(call), query == INTRINSIC_GLOBAL_SIZE ||
                                                 query == INTRINSIC_GROUP_COUNT ||
                                                 query >= INTRINSIC_LOCAL_SIZE);
    LLVMValueRef row = kernel_parameter(kernel, PARAMETER_GLOBAL_ID + 1);
    LLVMValueRef size = ir_resize(ir, kernel_local_size(kernel, 0), LLVMTypeOf(row));
    switch (query) {
    case INTRINSIC_GLOBAL_ID:
        return ir_resize(ir,
                         LLVMBuildNUWAdd(ir->builder, LLVMBuildNUWMul(ir->builder, row, size, ""),
                                         kernel_parameter(kernel, PARAMETER_GLOBAL_ID), ""),
                         ir->i64);
    case INTRINSIC_GROUP_ID:
        return ir_resize(ir, row, ir->i64);
    case INTRINSIC_GROUP_COUNT:
        return RANGE(kernel, call, global_size, 1);
    case INTRINSIC_GLOBAL_SIZE:
        return ir_binary(ir, LLVMMul, ir_resize(ir, size, ir->i64),
                         RANGE(kernel, call, global_size, 1));
    default:
        return answer(kernel, query, call);
    }
}

/* What a work-item that is alone in its group gets instead. */
static LLVMValueRef answer_for_lone_item(struct kernel *kernel, enum intrinsic query,
                                         LLVMValueRef call)
{
    switch (query) {
    case INTRINSIC_GROUP_ID:
        return ir_binary(&kernel->ir, LLVMSub, answer(kernel, INTRINSIC_GLOBAL_ID, call),
                         answer(kernel, INTRINSIC_GLOBAL_OFFSET, call));
    case INTRINSIC_GROUP_COUNT:
        return answer(kernel, INTRINSIC_GLOBAL_SIZE, call);
    case INTRINSIC_LOCAL_ID:
        return ir_constant(LLVMTypeOf(call), 0);
    case INTRINSIC_LOCAL_SIZE:
    case INTRINSIC_ENQUEUED_LOCAL_SIZE:
        return ir_constant(LLVMTypeOf(call), 1);
    default:
        return answer(kernel, query, call);
    }
}

/* NULL for a call that remains. A sampler is a pointer only in name: its address is its bits. */
static LLVMValueRef lower(struct kernel *kernel, enum intrinsic primitive, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef type = LLVMTypeOf(call);
    if (primitive >= INTRINSIC_GLOBAL_ID && primitive <= INTRINSIC_ENQUEUED_LOCAL_SIZE)
        return kernel_has_flag(kernel, WEFT_VARIANT_LONE_ITEMS)
                   ? answer_for_lone_item(kernel, primitive, call)
               : kernel_has_flag(kernel, WEFT_VARIANT_GROUP_ROWS)
                   ? answer_for_row(kernel, primitive, call)
                   : answer(kernel, primitive, call);
    switch (primitive) {
    case INTRINSIC_DIMENSIONS:
        return RANGE(kernel, call, dimensions, 0);
    case INTRINSIC_GROUP_SCRATCH:
        return intrinsic_local_object(ir, ir_constant(ir->i64, 0));
    case INTRINSIC_VARIABLE:
        return ir_offset(
            ir, kernel_context_field(kernel, type, offsetof(struct weft_context, variables)),
            LLVMGetOperand(call, 0));
    case INTRINSIC_IS_LOCAL:
        return lies_in(kernel, call, offsetof(struct weft_context, local_memory),
                       offsetof(struct weft_context, local_bytes));
    case INTRINSIC_IS_PRIVATE:
        return lies_in(kernel, call, offsetof(struct weft_context, arena),
                       offsetof(struct weft_context, arena_bytes));
    case INTRINSIC_SERVE:
        return serve(kernel, call);
    case INTRINSIC_IMAGE:
    case INTRINSIC_SAMPLER_BITS:
        return LLVMBuildPointerCast(ir->builder, LLVMGetOperand(call, 0), type, "");
    case INTRINSIC_SAMPLER_FROM_BITS:
        return LLVMBuildIntToPtr(ir->builder, ir_resize(ir, LLVMGetOperand(call, 0), ir->i64), type,
                                 "");
    default:
        return NULL;
    }
}

bool lower_primitives(struct kernel *kernel, LLVMValueRef call)
{
    if (intrinsic_is(call, INTRINSIC_BARRIER) && kernel_group_items(kernel) == 1 &&
        !kernel_has_flag(kernel, WEFT_VARIANT_CHECKED)) {
        LLVMInstructionEraseFromParent(call);
        return true;
    }
    ir_before(&kernel->ir, call);
    LLVMValueRef value = lower(kernel, intrinsic_of(call), call);
    if (value)
        ir_replace(call, value);
    return value;
}

bool fold_queries(struct kernel *kernel, LLVMValueRef call)
{
    const unsigned answers[] = {
        [INTRINSIC_RELAXED_MATH] = kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH),
        [INTRINSIC_MAY_YIELD] = kernel->facts.may_yield,
        [INTRINSIC_HAS_FMA] = kernel->target->has_fma,
        [INTRINSIC_HAS_ROOT_ESTIMATE] = kernel->target->natives[NATIVE_ROOT_ESTIMATE] != NULL,
        [INTRINSIC_SUB_GROUP_SIZE] = kernel->request->variant.sub_group_size,
    };
    enum intrinsic query = intrinsic_of(call);
    if (query && query < COUNT_OF(answers))
        ir_replace(call, ir_constant(kernel->ir.i32, answers[query]));
    else if (query == INTRINSIC_CHECK_TEXEL && !kernel_has_flag(kernel, WEFT_VARIANT_CHECKED))
        LLVMInstructionEraseFromParent(call);
    else
        return false;
    return true;
}

/* Returns whether the load was of a format. Any load of an argument becomes invariant. */
bool fold_image_formats(struct kernel *kernel, LLVMValueRef load)
{
    int64_t offset;
    if (!LLVMIsALoadInst(load) ||
        bridge_strip_constant_offset(kernel->ir.layout, ir_address(load), &offset) !=
            LLVMGetParam(kernel->item, PARAMETER_ARGUMENTS))
        return false;
    ir_mark(&kernel->ir, load, "invariant.load");
    for (unsigned i = 0; i < kernel->request->argument_count; i++) {
        const struct weft_variant_argument *argument = &kernel->request->arguments[i];
        if (argument->kind == WEFT_ARGUMENT_IMAGE && argument->is_constant &&
            (uint64_t)offset == argument->offset + offsetof(struct weft_image, format)) {
            ir_replace(load, ir_constant(LLVMTypeOf(load), argument->constant));
            return true;
        }
    }
    return false;
}

/* One rounding or two must not depend on the width, nor on whether LLVM folds the call. */
bool lower_multiply_adds(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    if (!ir_calls(call, "llvm.fmuladd."))
        return false;
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    LLVMValueRef c = LLVMGetOperand(call, 2);
    unsigned bits = ir_bits(ir, ir_element_type(LLVMTypeOf(call)));
    bool fuses = kernel->target->has_fma && (bits == 32 || bits == 64);
    ir_before(ir, call);
    LLVMValueRef result = fuses ? ir_operation(ir, "llvm.fma", VALUES(a, b, c))
                                : ir_binary(ir, LLVMFAdd, ir_binary(ir, LLVMFMul, a, b), c);
    if (LLVMIsAInstruction(result))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(call));
    ir_replace(call, result);
    return true;
}
