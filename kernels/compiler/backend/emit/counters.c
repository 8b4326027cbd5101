#include "kernels/compiler/backend/emit/counters.h"

static LLVMValueRef start_of(struct ir *ir, const struct counters *counters,
                             LLVMValueRef local_memory)
{
    return ir_offset_constant(ir, local_memory, -(int64_t)counters->distance);
}

static LLVMValueRef identities(struct kernel *kernel, const struct counters *counters)
{
    return ir_splat(&kernel->ir, counters->identity,
                    WEFT_ALIGNMENT / ir_bytes(&kernel->ir, LLVMTypeOf(counters->identity)));
}

void clear_counters(struct kernel *kernel, const LLVMValueRef *parameters)
{
    struct ir *ir = &kernel->ir;
    FOR_EACH(const struct counters *, counters, kernel->memory.counters) {
        LLVMValueRef start = start_of(ir, counters, parameters[PARAMETER_LOCAL_MEMORY]);
        struct ir_loop loop = ir_loop_begin(ir, ir_constant(ir->i64, 0));
        ir_store(ir, identities(kernel, counters), ir_offset(ir, start, loop.counter),
                 WEFT_ALIGNMENT);
        ir_loop_end(ir, loop, WEFT_ALIGNMENT, ir_constant(ir->i64, (int64_t)counters->bytes));
    }
}

/* Leaves the builder in a block that runs only if the bits at `address` are not those of
 * `identity`. Returns the block that follows it. */
static LLVMBasicBlockRef skip_if_unused(struct ir *ir, LLVMValueRef address, LLVMValueRef identity)
{
    LLVMTypeRef bits = ir_integer_type(ir, ir_bits(ir, LLVMTypeOf(identity)));
    LLVMValueRef found = ir_bit_cast(ir, ir_load(ir, LLVMTypeOf(identity), address, 1), bits);
    LLVMBasicBlockRef used = ir_new_block(ir, "used"), after = ir_new_block(ir, "flushed");
    LLVMBuildCondBr(ir->builder, ir_compare(ir, LLVMIntNE, found, ir_bit_cast(ir, identity, bits)),
                    used, after);
    ir_at_end(ir, used);
    return after;
}

static void flush(struct kernel *kernel, const struct counters *counters,
                  const LLVMValueRef *parameters)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef start = start_of(ir, counters, parameters[PARAMETER_LOCAL_MEMORY]);
    LLVMValueRef buffer =
        ir_load_invariant(ir, LLVMPointerTypeInContext(ir->context, SPACE_GLOBAL),
                          parameters[PARAMETER_ARGUMENTS], counters->argument_offset);
    LLVMValueRef bytes = ir_constant(ir->i64, (int64_t)counters->bytes);
    struct ir_loop lines = ir_loop_begin(ir, ir_constant(ir->i64, 0));
    LLVMBasicBlockRef next_line =
        skip_if_unused(ir, ir_offset(ir, start, lines.counter), identities(kernel, counters));
    LLVMValueRef end =
        ir_operation(ir, "llvm.umin",
                     VALUES(ir_binary_constant(ir, LLVMAdd, lines.counter, WEFT_ALIGNMENT), bytes));
    struct ir_loop counts = ir_loop_begin(ir, lines.counter);
    LLVMValueRef address = ir_offset(ir, start, counts.counter);
    LLVMBasicBlockRef next_count = skip_if_unused(ir, address, counters->identity);
    LLVMBuildAtomicRMW(ir->builder, counters->operation, ir_offset(ir, buffer, counts.counter),
                       ir_load(ir, LLVMTypeOf(counters->identity), address, 1), counters->ordering,
                       false);
    ir_go_on(ir, next_count);
    ir_loop_end(ir, counts, (int64_t)ir_bytes(ir, LLVMTypeOf(counters->identity)), end);
    ir_go_on(ir, next_line);
    ir_loop_end(ir, lines, WEFT_ALIGNMENT, bytes);
}

void flush_counters(struct kernel *kernel, const LLVMValueRef *parameters)
{
    FOR_EACH(const struct counters *, counters, kernel->memory.counters)
        if (!counters->is_dropped)
            flush(kernel, counters, parameters);
}
