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
    if (!kernel->facts.is_flat)
        return size[dimension];
    return dimension ? 1 : size[0] * size[1] * size[2];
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
