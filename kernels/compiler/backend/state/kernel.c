#include "kernels/compiler/backend/state/kernel.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

unsigned kernel_walk_size(const struct kernel *kernel, unsigned dimension)
{
    const uint32_t *size = kernel->request->variant.local_size;
    if (!kernel->is_flat)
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

void kernel_run(struct kernel *kernel, LLVMValueRef function, const char *passes)
{
    LLVMTargetMachineRef machine = kernel->target->machine;
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, passes, machine, options)
                                  : LLVMRunPasses(kernel->ir.module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        kernel_fail(kernel, "%s", message);
        LLVMDisposeErrorMessage(message);
    }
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
