/* Turns each printf call into a call of the context's print function, with the arguments packed in
 * private memory and described by a constant table. */
#include "kernels/compiler/backend/lower/passes.h"

static LLVMValueRef describe(struct ir *ir, LLVMTypeRef type, uint64_t offset)
{
    LLVMTypeRef element = ir_element_type(type);
    enum weft_print_kind kind = ir_is_float(type)                          ? WEFT_PRINT_FLOAT
                                : ir_is_kind(element, LLVMPointerTypeKind) ? WEFT_PRINT_POINTER
                                                                           : WEFT_PRINT_INTEGER;
    return LLVMConstArray2(
        ir->i32,
        VALUES(ir_constant(ir->i32, kind), ir_constant(ir->i32, (int64_t)ir_bytes(ir, element)),
               ir_constant(ir->i32, element == type ? 1 : LLVMGetVectorSize(type)),
               ir_constant(ir->i32, (int64_t)offset)));
}

static uint64_t packed_bytes(struct ir *ir, LLVMValueRef value)
{
    return round_up(ir_bytes(ir, LLVMTypeOf(value)), sizeof(uint64_t));
}

bool lower_printf(struct kernel *kernel, LLVMValueRef call)
{
    struct ir *ir = &kernel->ir;
    if (!intrinsic_is(call, INTRINSIC_PRINTF))
        return false;
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    uint64_t bytes = 0;
    for (unsigned i = 0; i < count; i++)
        bytes += packed_bytes(ir, LLVMGetOperand(call, i + 1));

    ir_before(ir, call);
    LLVMValueRef values = ir_variable(ir, LLVMArrayType2(ir->i64, bytes / sizeof(uint64_t) + 1));
    LLVMValueRef *rows = ARENA_NEW(&kernel->arena, LLVMValueRef, count);
    uint64_t offset = 0;
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = LLVMGetOperand(call, i + 1);
        ir_store(ir, value, ir_offset_constant(ir, values, (int64_t)offset), sizeof(uint64_t));
        rows[i] = describe(ir, LLVMTypeOf(value), offset);
        offset += packed_bytes(ir, value);
    }

    LLVMValueRef print =
        kernel_context_field(kernel, ir->pointer, offsetof(struct weft_context, print));
    LLVMValueRef sink =
        kernel_context_field(kernel, ir->pointer, offsetof(struct weft_context, sink));
    LLVMValueRef format =
        LLVMBuildPointerCast(ir->builder, LLVMGetOperand(call, 0), ir->pointer, "");
    LLVMTypeRef row =
        LLVMArrayType2(ir->i32, sizeof(struct weft_print_argument) / sizeof(uint32_t));
    LLVMValueRef table = ir_add_constant(ir, "print_arguments", LLVMConstArray2(row, rows, count));
    LLVMTypeRef type = LLVMFunctionType(
        ir->i32, TYPES(ir->pointer, ir->pointer, ir->pointer, ir->i32, ir->pointer), false);
    ir_replace(
        call, LLVMBuildCall2(ir->builder, type, print,
                             VALUES(sink, format, table, ir_constant(ir->i32, count), values), ""));
    kernel->facts.calls_driver = true;
    return true;
}
