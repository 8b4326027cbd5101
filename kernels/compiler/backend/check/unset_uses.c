/* Checks the instructions at which an unset value shows, and stores taints beside their values. */
#include "kernels/compiler/backend/check/unset.h"

struct tracker *tracker_create(struct checker *checker)
{
    struct kernel *kernel = checker->kernel;
    if (!kernel_has_flag(kernel, WEFT_VARIANT_TAINTS))
        return NULL;
    struct tracker *tracker = ARENA_NEW(&kernel->arena, struct tracker, 1);
    *tracker = (struct tracker){.checker = checker, .kernel = kernel, .ir = checker->ir};
    FOR_BODY(instruction, kernel->item)
        list_append(&kernel->arena, &tracker->program, instruction);
    find_shadowed_accesses(tracker);
    return tracker;
}

struct user {
    struct tracker *tracker;
    LLVMValueRef instruction;
    LLVMValueRef sources; /* the global that holds their table */
};

/* Reports `bits` unless `offending` is 0. */
static void report_use(const struct user *user, enum weft_use use, LLVMValueRef offending,
                       LLVMValueRef bits)
{
    struct ir *ir = user->tracker->ir;
    LLVMValueRef zero = ir_constant(ir->i32, 0);
    offending = fit_bits(ir, offending, ir_element_type(LLVMTypeOf(offending)));
    report_fields_unless(ir, LLVMBuildIsNull(ir->builder, offending, ""),
                         VALUES(make_place(ir, user->instruction, WEFT_FAULT_UNSET, use, 0),
                                user->sources, zero, zero, zero, fit_bits(ir, bits, ir->i32)));
}

static void check_operand(const struct user *user, unsigned index, enum weft_use use)
{
    LLVMValueRef bits = taint_of(user->tracker, LLVMGetOperand(user->instruction, index)).bits;
    ir_before(user->tracker->ir, user->instruction);
    if (bits)
        report_use(user, use, bits, bits);
}

/* A result that has been reported counts as set, so that one fault gets one report. */
static void check_store(const struct user *user, const struct shadowed_access *access,
                        LLVMValueRef value)
{
    struct ir *ir = user->tracker->ir;
    struct taint taint = taint_of(user->tracker, value);
    if (taint.bits && access->roots.is_global) {
        ir_before(ir, user->instruction);
        LLVMValueRef zeros = LLVMConstNull(LLVMTypeOf(taint.bits)), offending = taint.bits;
        if (taint.is_exact)
            offending = ir_binary(ir, LLVMAnd, taint.bits,
                                  repeated_byte(ir, LLVMTypeOf(zeros), WEFT_TAINT_COMPUTED));
        report_use(user, WEFT_USE_RESULT, offending, taint.bits);
        taint.bits = taint.is_exact ? ir_select(ir, LLVMBuildIsNull(ir->builder, offending, ""),
                                                taint.bits, zeros)
                                    : NULL;
    }
    if (access->kind)
        store_taints(user->tracker, user->instruction, taint);
}

static void check_access(const struct user *user, const struct shadowed_access *access)
{
    LLVMValueRef instruction = user->instruction;
    if (LLVMIsAMemIntrinsic(instruction)) {
        for (unsigned i = 0; i < 3; i++)
            if (i != 1 || !LLVMIsAMemSetInst(instruction))
                check_operand(user, i, WEFT_USE_ADDRESS);
        if (access->kind)
            store_taints(user->tracker, instruction, (struct taint){0});
        return;
    }
    check_operand(user, (unsigned)ir_address_operand(instruction), WEFT_USE_ADDRESS);
    if (LLVMIsAStoreInst(instruction) || is_exchange(instruction)) {
        check_store(user, access, LLVMGetOperand(instruction, is_exchange(instruction)));
    } else if (!LLVMIsALoadInst(instruction)) {
        for (unsigned i = 1; i < ir_operand_count(instruction); i++)
            check_operand(user, i, WEFT_USE_UPDATE);
        LLVMValueRef old = reads_taints(user->tracker, instruction)
                               ? load_taints(user->tracker, instruction)
                               : NULL;
        if (old)
            report_use(user, WEFT_USE_UPDATE, old, old);
    }
}

void check_unset_uses(struct tracker *tracker)
{
    follow_taints(tracker);
    struct ir *ir = tracker->ir;
    LLVMValueRef sources =
        ir_add_constant(ir, "", LLVMConstNull(LLVMArrayType2(ir->pointer, WEFT_TAINT_SOURCES)));
    FOR_EACH(LLVMValueRef, instruction, tracker->program) {
        const struct user user = {tracker, instruction, sources};
        const struct shadowed_access *access = map_get(&tracker->accesses, instruction);
        if (access)
            check_access(&user, access);
        else if (LLVMIsATerminatorInst(instruction) && LLVMGetNumSuccessors(instruction) > 1)
            check_operand(&user, 0, WEFT_USE_BRANCH);
        else if (intrinsic_is(instruction, INTRINSIC_PRINTF))
            for (unsigned i = 1; i < ir_operand_count(instruction); i++)
                check_operand(&user, i, WEFT_USE_PRINT);
    }
    LLVMSetInitializer(sources, list_sources(tracker));
}
