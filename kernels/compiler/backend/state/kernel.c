#include "kernels/compiler/backend/state/kernel.h"

#include "kernels/compiler/ir/bridge.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

unsigned kernel_item_count(const struct kernel *kernel, unsigned dimension)
{
    const uint32_t *size = kernel->request->variant.local_size;
    if (dimension == 1 && kernel_has_flag(kernel, WEFT_VARIANT_ONE_ROW))
        return 1;
    if (kernel->facts.is_flat)
        return dimension ? 1 : kernel_group_items(kernel);
    return size[dimension] *
           (kernel_counts_global_id(kernel, dimension) ? 1 : kernel->facts.round_lanes);
}

LLVMTypeRef kernel_id_type(const struct kernel *kernel)
{
    return kernel_has_flag(kernel, WEFT_VARIANT_COMPACT) ? kernel->ir.i32 : kernel->ir.i64;
}

void kernel_fail(struct kernel *kernel, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!kernel->error && vasprintf(&kernel->error, format, arguments) < 0)
        abort();
    va_end(arguments);
}

bool kernel_run(struct kernel *kernel, LLVMValueRef function, const char *passes)
{
    kernel_forget_evolution(kernel);
    return bridge_run_passes(kernel->target->machine, kernel->ir.module, function, passes);
}

LLVMValueRef kernel_parameter(const struct kernel *kernel, unsigned parameter)
{
    return LLVMGetParam(LLVMGetBasicBlockParent(ir_here(&kernel->ir)), parameter);
}

LLVMValueRef kernel_context_field(struct kernel *kernel, LLVMTypeRef type, size_t offset)
{
    return ir_load_invariant(&kernel->ir, type, kernel_parameter(kernel, PARAMETER_CONTEXT),
                             offset);
}

LLVMValueRef kernel_range_field(struct kernel *kernel, LLVMValueRef range, size_t field,
                                unsigned dimension)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef value =
        ir_load_invariant(ir, ir->i64, range, field + dimension * sizeof(uint64_t));
    if (kernel_has_flag(kernel, WEFT_VARIANT_COMPACT))
        LLVMSetMetadata(
            value, ir_metadata_kind(ir, "range"),
            LLVMMDNodeInContext(ir->context, VALUES(ir_constant(ir->i64, 0),
                                                    ir_constant(ir->i64, WEFT_COMPACT_LIMIT + 2))));
    return value;
}

void kernel_retarget(struct kernel *kernel)
{
    LLVMModuleRef module = kernel->ir.module;
    char *triple = LLVMGetTargetMachineTriple(kernel->target->machine);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(kernel->target->machine);
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeMessage(triple);
    kernel->ir.layout = LLVMGetModuleDataLayout(module);
}

struct evolution *kernel_evolution(struct kernel *kernel, LLVMValueRef function)
{
    if (kernel->evolved != function) {
        kernel_forget_evolution(kernel);
        kernel->evolution = evolution_create(function);
        kernel->evolved = function;
    }
    return kernel->evolution;
}

void kernel_forget_evolution(struct kernel *kernel)
{
    evolution_destroy(kernel->evolution);
    kernel->evolution = NULL;
    kernel->evolved = NULL;
}

LLVMValueRef kernel_local_size(const struct kernel *kernel, unsigned dimension)
{
    unsigned size = kernel->request->variant.local_size[dimension];
    return size ? ir_constant(kernel->ir.i32, size)
                : kernel_parameter(kernel, PARAMETER_LOCAL_SIZE + dimension);
}

static void bound_parameter(struct kernel *kernel, unsigned parameter, uint64_t least, uint64_t end)
{
    unsigned kind = ir_attribute_kind("range");
    LLVMAddAttributeAtIndex(
        kernel->item, parameter + 1,
        LLVMCreateConstantRangeAttribute(kernel->ir.context, kind, 32, &least, &end));
}

void kernel_bound_ids(struct kernel *kernel)
{
    const uint64_t compact_end = WEFT_COMPACT_LIMIT + 1;
    for (unsigned d = 0; d < 3; d++) {
        unsigned size = kernel_item_count(kernel, d);
        bound_parameter(kernel, PARAMETER_LOCAL_ID + d, 0, size ? size : compact_end);
        bound_parameter(kernel, PARAMETER_LOCAL_SIZE + d, 1, compact_end);
        if (kernel_has_flag(kernel, WEFT_VARIANT_COMPACT)) {
            bound_parameter(kernel, PARAMETER_GROUP_ID + d, 0, compact_end);
            bound_parameter(kernel, PARAMETER_GLOBAL_ID + d, 0, compact_end);
        }
    }
}
