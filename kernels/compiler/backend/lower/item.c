/* Makes the item function, which takes the kernel's arguments from their block and calls it. */
#include "kernels/compiler/backend/lower/passes.h"
#include "weft/image.h"

static LLVMTypeRef parameter_type(const struct kernel *kernel, unsigned parameter)
{
    const struct ir *ir = &kernel->ir;
    if (parameter == PARAMETER_LOCAL_MEMORY)
        return LLVMPointerTypeInContext(ir->context, SPACE_LOCAL);
    if (parameter < PARAMETER_RESUME)
        return ir->pointer;
    bool is_group_id = parameter >= PARAMETER_GROUP_ID && parameter < PARAMETER_LOCAL_SIZE;
    return is_group_id || parameter >= PARAMETER_GLOBAL_ID ? kernel_id_type(kernel) : ir->i32;
}

static void describe_parameters(struct kernel *kernel)
{
    kernel_bound_ids(kernel);
    for (unsigned parameter = 0; parameter < PARAMETER_COUNT; parameter++)
        ir_set_attribute(kernel->item, parameter + 1, "noundef", 0);
    /* A structure that is passed by value and never changed is then read in place. */
    ir_set_attribute(kernel->item, PARAMETER_ARGUMENTS + 1, "noalias", 0);
    ir_set_attribute(kernel->item, PARAMETER_ARGUMENTS + 1, "readonly", 0);
    ir_set_attribute(kernel->item, PARAMETER_ARGUMENTS + 1, "align", WEFT_ALIGNMENT);
    ir_set_attribute(kernel->item, PARAMETER_LOCAL_MEMORY + 1, "align", WEFT_ALIGNMENT);
}

/* The type of a structure that is passed by value, or NULL. */
static LLVMTypeRef structure_type(const struct kernel *kernel, unsigned index)
{
    unsigned kind = ir_attribute_kind("byval");
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(kernel->entry, index + 1, kind);
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static LLVMValueRef point_to_argument(struct kernel *kernel, unsigned offset, uint64_t bytes,
                                      LLVMTypeRef type)
{
    if (offset + bytes > kernel->memory.argument_bytes)
        kernel->memory.argument_bytes = offset + bytes;
    LLVMValueRef block = kernel_parameter(kernel, PARAMETER_ARGUMENTS);
    return LLVMBuildPointerCast(kernel->ir.builder, ir_offset_constant(&kernel->ir, block, offset),
                                type, "");
}

static LLVMValueRef load_argument(struct kernel *kernel, unsigned offset, LLVMTypeRef type)
{
    struct ir *ir = &kernel->ir;
    return ir_load_invariant(ir, type,
                             point_to_argument(kernel, offset, ir_bytes(ir, type), ir->pointer), 0);
}

static LLVMValueRef argument_value(struct kernel *kernel, unsigned index)
{
    struct ir *ir = &kernel->ir;
    const struct weft_variant_argument *argument = &kernel->request->arguments[index];
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel->entry, index));
    LLVMTypeRef structure = structure_type(kernel, index);
    if (structure)
        return point_to_argument(kernel, argument->offset, ir_bytes(ir, structure), type);
    switch (argument->kind) {
    case WEFT_ARGUMENT_LOCAL: {
        /* The mask changes no bit, but shows the alignment. */
        LLVMValueRef offset = ir_binary_constant(
            ir, LLVMAnd, load_argument(kernel, argument->offset, ir->i64), -WEFT_ALIGNMENT);
        return intrinsic_local_object(
            ir, ir_binary_constant(ir, LLVMAdd, offset, (int64_t)kernel->memory.local_bytes));
    }
    case WEFT_ARGUMENT_IMAGE:
        return point_to_argument(kernel, argument->offset, sizeof(struct weft_image), type);
    case WEFT_ARGUMENT_SAMPLER: {
        LLVMValueRef bits = argument->is_constant
                                ? ir_constant(ir->i32, argument->constant)
                                : load_argument(kernel, argument->offset, ir->i32);
        return LLVMBuildIntToPtr(ir->builder, ir_resize(ir, bits, ir->i64), type, "");
    }
    default:
        return load_argument(kernel, argument->offset, type);
    }
}

bool make_item_function(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    LLVMTypeRef types[PARAMETER_COUNT];
    for (unsigned parameter = 0; parameter < PARAMETER_COUNT; parameter++)
        types[parameter] = parameter_type(kernel, parameter);
    kernel->item =
        LLVMAddFunction(ir->module, "", LLVMFunctionType(ir->none, types, PARAMETER_COUNT, false));
    intrinsic_assign(kernel->item, INTRINSIC_ITEM);
    ir_add_attribute(kernel->item, "nounwind");
    describe_parameters(kernel);

    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, kernel->item, ""));
    unsigned count = kernel->request->argument_count;
    LLVMValueRef *arguments = ARENA_NEW(&kernel->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = argument_value(kernel, i);
    ir_call(ir, kernel->entry, arguments, count);
    LLVMBuildRetVoid(ir->builder);
    if (kernel->memory.argument_bytes)
        ir_set_attribute(kernel->item, PARAMETER_ARGUMENTS + 1, "dereferenceable",
                         kernel->memory.argument_bytes);
    ir_set_attribute(kernel->item, PARAMETER_RANGE + 1, "dereferenceable",
                     sizeof(struct weft_range));
    ir_set_attribute(kernel->item, PARAMETER_RANGE + 1, "align", sizeof(uint64_t));
    return true;
}

/* Whether each warp is a run of a row, or whole rows of a plane. */
static bool rows_fit_warps(const uint32_t size[3])
{
    return size[0] &&
           (size[0] % WARP == 0 || (WARP % size[0] == 0 && size[0] * size[1] % WARP == 0));
}

/* Rows fill vectors badly when they are very short, and sub-groups and warps run across rows. */
static bool should_flatten(const struct kernel *kernel)
{
    const struct weft_variant *variant = &kernel->request->variant;
    const uint32_t *size = variant->local_size;
    if ((size[1] == 1 && size[2] == 1) || kernel_has_flag(kernel, WEFT_VARIANT_GROUP_ROWS))
        return false;
    if (kernel->facts.needs_lockstep && !rows_fit_warps(size))
        return true;
    if (kernel->facts.uses_sub_groups)
        return !size[0] || size[0] % variant->sub_group_size;
    return !kernel->facts.scalar_reason && size[0] && size[0] < 4;
}

/* The first local id becomes the linear one, and the global ids those of the group's first
 * work-item. */
bool flatten_group(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    kernel->facts.is_flat = should_flatten(kernel);
    if (!kernel->facts.is_flat)
        return false;
    kernel_bound_ids(kernel);
    ir_before(ir, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->item)));
    LLVMValueRef old[6];
    for (unsigned i = 0; i < COUNT_OF(old); i++) {
        LLVMValueRef id = kernel_parameter(kernel, PARAMETER_LOCAL_ID + i);
        old[i] = ir_freeze(ir, LLVMGetPoison(LLVMTypeOf(id)));
        LLVMReplaceAllUsesWith(id, old[i]);
    }
    LLVMValueRef rest = kernel_parameter(kernel, PARAMETER_LOCAL_ID);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef size = kernel_local_size(kernel, d);
        LLVMValueRef local = d == 2 ? rest : ir_binary(ir, LLVMURem, rest, size);
        LLVMValueRef first = kernel_parameter(kernel, PARAMETER_GLOBAL_ID + d);
        ir_replace(old[d], local);
        ir_replace(old[3 + d], LLVMBuildNUWAdd(ir->builder, first,
                                               ir_resize(ir, local, LLVMTypeOf(first)), ""));
        rest = ir_binary(ir, LLVMUDiv, rest, size);
    }
    return true;
}
