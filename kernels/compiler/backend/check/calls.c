/* A check's life. It starts as a call of INTRINSIC_CHECK with a condition and the fields of a
 * struct weft_finding, and once the regions are widened it becomes a cold branch to the driver. */
#include "kernels/compiler/backend/check/check.h"
#include "kernels/compiler/backend/check/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { FINDING_FIELDS = sizeof(struct weft_finding) / sizeof(uint64_t) };
/* A value of LLVM's `memory` attribute. */
enum { TOUCHES_INACCESSIBLE_MEMORY = 3 << 2 };

/* The load goes to the start of the function, where those of one field become one. */
LLVMValueRef check_field(struct kernel *kernel, LLVMTypeRef type, size_t offset)
{
    struct ir *ir = &kernel->ir;
    LLVMBuilderRef builder = ir->builder;
    ir->builder = LLVMCreateBuilderInContext(ir->context);
    ir_before(ir, ir_first(kernel->item));
    LLVMValueRef check =
        kernel_context_field(kernel, ir->pointer, offsetof(struct weft_context, check));
    LLVMValueRef field = ir_load_invariant(ir, type, check, offset);
    LLVMDisposeBuilder(ir->builder);
    ir->builder = builder;
    return field;
}

static LLVMValueRef make_text(struct ir *ir, const char *text, size_t length)
{
    LLVMValueRef global =
        ir_add_constant(ir, "", LLVMConstStringInContext2(ir->context, text, length, false));
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

static LLVMValueRef make_structure(struct ir *ir, LLVMValueRef *fields, unsigned count)
{
    return ir_add_constant(ir, "", LLVMConstStructInContext(ir->context, fields, count, false));
}

LLVMValueRef make_object(struct ir *ir, const char *name, enum weft_object_kind kind,
                         unsigned argument)
{
    return make_structure(ir, VALUES(make_text(ir, name, strcspn(name, ".")),
                                     ir_constant(ir->i64, kind), ir_constant(ir->i64, argument)));
}

LLVMValueRef make_place(struct ir *ir, LLVMValueRef instruction, unsigned fault, unsigned access,
                        int64_t scale)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    return make_structure(ir, VALUES(make_text(ir, length ? file : "", length),
                                     ir_constant(ir->i64, LLVMGetDebugLocLine(instruction)),
                                     ir_constant(ir->i64, fault), ir_constant(ir->i64, access),
                                     ir_constant(ir->i64, scale)));
}

LLVMValueRef call_query(struct ir *ir, enum intrinsic query, LLVMTypeRef type, unsigned dimension)
{
    return intrinsic_call(ir, query, type, 1, VALUES(ir_constant(ir->i32, dimension)));
}

void report_fields_unless(struct ir *ir, LLVMValueRef holds, LLVMValueRef *fields, unsigned count)
{
    LLVMValueRef operands[1 + FINDING_FIELDS] = {holds};
    for (unsigned i = 0; i < FINDING_FIELDS; i++)
        operands[1 + i] =
            i < count ? fields[i] : call_query(ir, INTRINSIC_GLOBAL_ID, ir->i64, i - count);
    intrinsic_call(ir, INTRINSIC_CHECK, ir->none, 1, operands, COUNT_OF(operands));
}

void report_unless(struct checker *checker, LLVMValueRef holds, struct finding finding)
{
    struct ir *ir = checker->ir;
    const struct checked_access *access = finding.access;
    report_fields_unless(
        ir, holds,
        VALUES(make_place(ir, access->instruction, finding.fault, access->kind, finding.scale),
               finding.origin.object, finding.index, access->bytes, finding.origin.readable,
               finding.cell ? finding.cell : ir_constant(ir->i32, 0)));
}

/* Gives an instruction a block of its own, and leaves the block before it without a branch. Returns
 * the block after it. */
static LLVMBasicBlockRef isolate(struct ir *ir, LLVMValueRef instruction)
{
    LLVMBasicBlockRef before = LLVMGetInstructionParent(instruction);
    bridge_split_block(instruction);
    ir_reopen(ir, before);
    return bridge_split_block(LLVMGetNextInstruction(instruction));
}

void run_only_if(struct ir *ir, LLVMValueRef condition, bool is_likely, LLVMValueRef instruction)
{
    LLVMBasicBlockRef after = isolate(ir, instruction);
    LLVMBasicBlockRef from[] = {LLVMGetInstructionParent(instruction), ir_here(ir)};
    if (is_likely)
        ir_branch_likely(ir, condition, from[0], after);
    else
        ir_branch_likely(ir, LLVMBuildNot(ir->builder, condition, ""), after, from[0]);
    if (LLVMGetFirstUse(instruction)) {
        LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(instruction));
        LLVMValueRef phi = ir_phi(ir, after, zero, from[0], zero, from[1]);
        LLVMReplaceAllUsesWith(instruction, phi);
        LLVMSetOperand(phi, 0, instruction);
    }
    ir_before(ir, instruction);
}

LLVMValueRef begin_if(struct ir *ir, LLVMValueRef condition, bool is_likely)
{
    LLVMValueRef inside = ir_freeze(ir, condition);
    LLVMValueRef after = ir_freeze(ir, condition);
    run_only_if(ir, condition, is_likely, inside);
    return after;
}

LLVMValueRef lanes_may_meet(struct ir *ir, const struct checked_access *access, LLVMValueRef offset)
{
    return intrinsic_call(ir, INTRINSIC_LANES_MAY_MEET, ir->i1, 2, VALUES(offset, access->bytes));
}

bool drop_passing_checks(struct kernel *kernel)
{
    LLVMValueRef function = intrinsic_find(kernel->ir.module, INTRINSIC_CHECK);
    bool changed = false;
    if (function)
        FOR_USERS(call, function)
            if (LLVMGetOperand(call, 0) == ir_constant(kernel->ir.i1, true)) {
                LLVMInstructionEraseFromParent(call);
                changed = true;
            }
    return changed;
}

/* LLVM takes checks for costly calls, and so has left short loops as they were. Unrolled, they give
 * up their invariant loads and their private arrays, whose taints then fold away. */
bool unroll_past_checks(struct kernel *kernel)
{
    drop_passing_checks(kernel);
    if (!ir_has_loops(kernel->item))
        return false;
    kernel_run(kernel, kernel->item,
               "loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound>,sroa,"
               "early-cse<memssa>," COMBINE ",loop-mssa(licm),simplifycfg");
    return true;
}

/* The reporter takes a check's fields and a context. All checks call it, which keeps them small. */
static LLVMValueRef make_reporter(struct ir *ir)
{
    LLVMTypeRef types[FINDING_FIELDS + 1];
    for (unsigned i = 0; i < COUNT_OF(types); i++)
        types[i] = i < FINDING_FIELDS ? ir->i64 : ir->pointer;
    LLVMValueRef function = LLVMAddFunction(
        ir->module, "report", LLVMFunctionType(ir->none, types, COUNT_OF(types), false));
    ir_add_attribute(function, "cold");
    ir_add_attribute(function, "noinline");
    ir_add_attribute(function, "nounwind");
    ir_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMValueRef finding =
        LLVMBuildAlloca(ir->builder, LLVMArrayType2(ir->i64, FINDING_FIELDS), "");
    for (unsigned i = 0; i < FINDING_FIELDS; i++)
        ir_store(ir, LLVMGetParam(function, i),
                 ir_offset_constant(ir, finding, (int64_t)(i * sizeof(uint64_t))),
                 sizeof(uint64_t));
    LLVMValueRef check = ir_load_invariant(ir, ir->pointer, LLVMGetLastParam(function),
                                           offsetof(struct weft_context, check));
    LLVMBuildCall2(ir->builder, LLVMFunctionType(ir->none, TYPES(ir->pointer, ir->pointer), false),
                   ir_load_invariant(ir, ir->pointer, check, offsetof(struct weft_check, report)),
                   VALUES(check, finding), "");
    LLVMBuildRetVoid(ir->builder);
    return function;
}

static void lower_check(struct kernel *kernel, LLVMValueRef call, LLVMValueRef reporter)
{
    struct ir *ir = &kernel->ir;
    if (LLVMGetOperand(call, 0) != ir_constant(ir->i1, false)) {
        LLVMBasicBlockRef after = isolate(ir, call);
        ir_branch_likely(ir, LLVMGetOperand(call, 0), after, LLVMGetInstructionParent(call));
    }
    ir_before(ir, call);
    LLVMValueRef arguments[FINDING_FIELDS + 1];
    for (unsigned i = 0; i < FINDING_FIELDS; i++) {
        LLVMValueRef field = LLVMGetOperand(call, 1 + i);
        arguments[i] = ir_is_kind(LLVMTypeOf(field), LLVMPointerTypeKind)
                           ? LLVMBuildPtrToInt(ir->builder, field, ir->i64, "")
                           : LLVMBuildIntCast2(ir->builder, field, ir->i64, true, "");
    }
    arguments[FINDING_FIELDS] = kernel_parameter(kernel, PARAMETER_CONTEXT);
    ir_set_attribute(ir_call(ir, reporter, arguments, COUNT_OF(arguments)),
                     LLVMAttributeFunctionIndex, "memory", TOUCHES_INACCESSIBLE_MEMORY);
    LLVMInstructionEraseFromParent(call);
}

bool lower_checks(struct kernel *kernel)
{
    LLVMValueRef function = intrinsic_find(kernel->ir.module, INTRINSIC_LANES_MAY_MEET);
    if (function) /* those in scalar code are left */
        FOR_USERS(call, function)
            ir_replace(call, ir_constant(kernel->ir.i1, false));
    function = intrinsic_find(kernel->ir.module, INTRINSIC_CHECK);
    if (!function)
        return false;
    drop_passing_checks(kernel);
    LLVMValueRef reporter = make_reporter(&kernel->ir);
    FOR_USERS(call, function)
        lower_check(kernel, call, reporter);
    return true;
}
