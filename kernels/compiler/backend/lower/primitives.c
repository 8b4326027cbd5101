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

static LLVMValueRef dimensions(struct kernel *kernel, LLVMValueRef call)
{
    return range_field(kernel, offsetof(struct weft_range, dimensions), call, 0);
}

static LLVMValueRef global_id(struct kernel *kernel, LLVMValueRef call)
{
    LLVMValueRef id = kernel_parameter(kernel, PARAMETER_GLOBAL_ID + dimension_of(call));
    return ir_resize(&kernel->ir, id, kernel->ir.i64);
}

#define RANGE_QUERY(name, field)                                                                   \
    static LLVMValueRef name(struct kernel *kernel, LLVMValueRef call)                             \
    {                                                                                              \
        return range_field(kernel, offsetof(struct weft_range, field), call, dimension_of(call));  \
    }
RANGE_QUERY(global_offset, offset)
RANGE_QUERY(global_size, global_size)
RANGE_QUERY(group_count, group_count)
RANGE_QUERY(requested_local_size, local_size)

static LLVMValueRef group_id(struct kernel *kernel, LLVMValueRef call)
{
    LLVMValueRef id = kernel_parameter(kernel, PARAMETER_GROUP_ID + dimension_of(call));
    return ir_resize(&kernel->ir, id, kernel->ir.i64);
}

static LLVMValueRef local_id(struct kernel *kernel, LLVMValueRef call)
{
    return kernel_parameter(kernel, PARAMETER_LOCAL_ID + dimension_of(call));
}

static LLVMValueRef local_size(struct kernel *kernel, LLVMValueRef call)
{
    return kernel_local_size(kernel, dimension_of(call));
}

static LLVMValueRef enqueued_local_size(struct kernel *kernel, LLVMValueRef call)
{
    return kernel->request->variant.local_size[0] ? local_size(kernel, call)
                                                  : requested_local_size(kernel, call);
}

static LLVMValueRef group_scratch(struct kernel *kernel, LLVMValueRef call)
{
    (void)call;
    return intrinsic_local_object(&kernel->ir, ir_constant(kernel->ir.i64, 0));
}

static LLVMValueRef context_field(struct kernel *kernel, LLVMTypeRef type, size_t offset)
{
    return ir_load_invariant(&kernel->ir, type, kernel_parameter(kernel, PARAMETER_CONTEXT),
                             offset);
}

static LLVMValueRef variable(struct kernel *kernel, LLVMValueRef call)
{
    LLVMValueRef block =
        context_field(kernel, LLVMTypeOf(call), offsetof(struct weft_context, variables));
    return ir_offset(&kernel->ir, block, LLVMGetOperand(call, 0));
}

static LLVMValueRef lies_in(struct kernel *kernel, LLVMValueRef call, size_t start, size_t bytes)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef distance =
        ir_binary(ir, LLVMSub, LLVMGetOperand(call, 0), context_field(kernel, ir->i64, start));
    return ir_resize(
        ir, ir_compare(ir, LLVMIntULT, distance, context_field(kernel, ir->i64, bytes)), ir->i32);
}

static LLVMValueRef is_local(struct kernel *kernel, LLVMValueRef call)
{
    return lies_in(kernel, call, offsetof(struct weft_context, local_memory),
                   offsetof(struct weft_context, local_bytes));
}

static LLVMValueRef is_private(struct kernel *kernel, LLVMValueRef call)
{
    return lies_in(kernel, call, offsetof(struct weft_context, arena),
                   offsetof(struct weft_context, arena_bytes));
}

static LLVMValueRef serve(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef types[] = {ir->pointer, ir->i32, ir->i64, ir->i64, ir->i64, ir->i64};
    LLVMValueRef arguments[COUNT_OF(types)] = {
        context_field(kernel, ir->pointer, offsetof(struct weft_context, server))};
    for (unsigned i = 1; i < COUNT_OF(types); i++)
        arguments[i] = LLVMGetOperand(call, i - 1);
    kernel->facts.calls_driver = true;
    return LLVMBuildCall2(ir->builder, LLVMFunctionType(ir->i64, types, COUNT_OF(types), false),
                          context_field(kernel, ir->pointer, offsetof(struct weft_context, serve)),
                          arguments, COUNT_OF(types), "");
}

static LLVMValueRef image(struct kernel *kernel, LLVMValueRef call)
{
    return LLVMBuildPointerCast(kernel->ir.builder, LLVMGetOperand(call, 0), LLVMTypeOf(call), "");
}

/* A sampler is a pointer only in name: its address is its bits. */
static LLVMValueRef sampler_bits(struct kernel *kernel, LLVMValueRef call)
{
    return LLVMBuildPtrToInt(kernel->ir.builder, LLVMGetOperand(call, 0), kernel->ir.i32, "");
}

static LLVMValueRef sampler_from_bits(struct kernel *kernel, LLVMValueRef call)
{
    LLVMValueRef bits = ir_resize(&kernel->ir, LLVMGetOperand(call, 0), kernel->ir.i64);
    return LLVMBuildIntToPtr(kernel->ir.builder, bits, LLVMTypeOf(call), "");
}

static LLVMValueRef (*const lowerings[INTRINSIC_COUNT])(struct kernel *kernel,
                                                        LLVMValueRef call) = {
    [INTRINSIC_DIMENSIONS] = dimensions,
    [INTRINSIC_GLOBAL_ID] = global_id,
    [INTRINSIC_GLOBAL_OFFSET] = global_offset,
    [INTRINSIC_GLOBAL_SIZE] = global_size,
    [INTRINSIC_GROUP_ID] = group_id,
    [INTRINSIC_GROUP_COUNT] = group_count,
    [INTRINSIC_LOCAL_ID] = local_id,
    [INTRINSIC_LOCAL_SIZE] = local_size,
    [INTRINSIC_ENQUEUED_LOCAL_SIZE] = enqueued_local_size,
    [INTRINSIC_GROUP_SCRATCH] = group_scratch,
    [INTRINSIC_VARIABLE] = variable,
    [INTRINSIC_IS_LOCAL] = is_local,
    [INTRINSIC_IS_PRIVATE] = is_private,
    [INTRINSIC_SERVE] = serve,
    [INTRINSIC_IMAGE] = image,
    [INTRINSIC_SAMPLER_BITS] = sampler_bits,
    [INTRINSIC_SAMPLER_FROM_BITS] = sampler_from_bits,
};

/* Where each group is a row of the range that runs. NULL where the answer is the same. */
static LLVMValueRef lower_for_row(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    enum intrinsic query = intrinsic_of(call);
    if (query < INTRINSIC_GLOBAL_ID || query > INTRINSIC_ENQUEUED_LOCAL_SIZE)
        return NULL;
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
        return range_field(kernel, offsetof(struct weft_range, global_size), call, 1);
    case INTRINSIC_GLOBAL_SIZE:
        return ir_binary(ir, LLVMMul, ir_resize(ir, size, ir->i64),
                         range_field(kernel, offsetof(struct weft_range, global_size), call, 1));
    default:
        return NULL;
    }
}

/* What a work-item that is alone in its group gets instead; NULL where that is the same. */
static LLVMValueRef lower_for_lone_item(struct kernel *kernel, LLVMValueRef call)
{
    switch (intrinsic_of(call)) {
    case INTRINSIC_GROUP_ID:
        return ir_binary(&kernel->ir, LLVMSub, global_id(kernel, call),
                         global_offset(kernel, call));
    case INTRINSIC_GROUP_COUNT:
        return global_size(kernel, call);
    case INTRINSIC_LOCAL_ID:
        return ir_constant(LLVMTypeOf(call), 0);
    case INTRINSIC_LOCAL_SIZE:
    case INTRINSIC_ENQUEUED_LOCAL_SIZE:
        return ir_constant(LLVMTypeOf(call), 1);
    default:
        return NULL;
    }
}

bool lower_primitives(struct kernel *kernel)
{
    bool changed = false;
    bool needs_no_barriers =
        kernel_group_items(kernel) == 1 && !kernel_has_flag(kernel, WEFT_VARIANT_CHECKED);
    FOR_MODULE(call, kernel->ir.module)
        if (lowerings[intrinsic_of(call)]) {
            ir_before(&kernel->ir, call);
            LLVMValueRef value =
                kernel_has_flag(kernel, WEFT_VARIANT_LONE_ITEMS) ? lower_for_lone_item(kernel, call)
                : kernel_has_flag(kernel, WEFT_VARIANT_GROUP_ROWS) ? lower_for_row(kernel, call)
                                                                   : NULL;
            ir_replace(call, value ? value : lowerings[intrinsic_of(call)](kernel, call));
            changed = true;
        } else if (needs_no_barriers && intrinsic_is(call, INTRINSIC_BARRIER)) {
            LLVMInstructionEraseFromParent(call);
            changed = true;
        }
    return changed;
}

bool fold_queries(struct kernel *kernel)
{
    const unsigned answers[] = {
        [INTRINSIC_RELAXED_MATH] = kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH),
        [INTRINSIC_MAY_YIELD] = kernel->facts.may_yield,
        [INTRINSIC_HAS_FMA] = kernel->target->has_fma,
        [INTRINSIC_HAS_ROOT_ESTIMATE] = kernel->target->natives[NATIVE_ROOT_ESTIMATE] != NULL,
        [INTRINSIC_SUB_GROUP_SIZE] = kernel->request->variant.sub_group_size,
    };
    bool changed = false;
    FOR_FUNCTIONS(function, kernel->ir.module)
        if (intrinsic_of(function) && intrinsic_of(function) < COUNT_OF(answers))
            FOR_USERS(call, function) {
                ir_replace(call, ir_constant(kernel->ir.i32, answers[intrinsic_of(function)]));
                changed = true;
            }
    LLVMValueRef texel_check = intrinsic_find(kernel->ir.module, INTRINSIC_CHECK_TEXEL);
    if (texel_check && !kernel_has_flag(kernel, WEFT_VARIANT_CHECKED))
        FOR_USERS(call, texel_check)
            LLVMInstructionEraseFromParent(call);
    return changed || texel_check;
}

/* Returns whether the load was of a format. Any load of an argument becomes invariant. */
static bool fold_image_format(struct kernel *kernel, LLVMValueRef load)
{
    int64_t offset;
    if (bridge_strip_constant_offset(kernel->ir.layout, ir_address(load), &offset) !=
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

bool fold_image_formats(struct kernel *kernel)
{
    bool changed = false;
    FOR_BODY(instruction, kernel->item)
        changed |= LLVMIsALoadInst(instruction) && fold_image_format(kernel, instruction);
    return changed;
}

/* One rounding or two must not depend on the width, nor on whether LLVM folds the call. */
static void lower_multiply_add(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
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
}

bool lower_multiply_adds(struct kernel *kernel)
{
    bool changed = false;
    FOR_MODULE(call, kernel->ir.module)
        if (ir_calls(call, "llvm.fmuladd.")) {
            lower_multiply_add(kernel, call);
            changed = true;
        }
    return changed;
}
