/* Checks of accesses that lie inside their objects and are wrong all the same. Such an access is
 * made. */
#include "kernels/compiler/backend/check/check.h"

/* Whether an offset is a sum of multiples of `alignment`, as most are. */
static bool is_plainly_aligned(LLVMValueRef offset, unsigned alignment)
{
    int64_t constant;
    if (ir_is_constant(offset, &constant))
        return constant % alignment == 0;
    if (ir_opcode(offset) == LLVMMul)
        return is_plainly_aligned(LLVMGetOperand(offset, 1), alignment);
    return ir_opcode(offset) == LLVMAdd &&
           is_plainly_aligned(LLVMGetOperand(offset, 1), alignment) &&
           is_plainly_aligned(LLVMGetOperand(offset, 0), alignment);
}

/* The offset counts, and not the address: a GPU aligns even a buffer in the host's memory. */
static void check_alignment(struct checker *checker, struct finding finding)
{
    struct ir *ir = checker->ir;
    if (LLVMIsAMemIntrinsic(finding.access->instruction))
        return;
    unsigned alignment = LLVMGetAlignment(finding.access->instruction);
    if (alignment == 1 || is_plainly_aligned(finding.index, alignment))
        return;
    LLVMValueRef excess =
        ir_binary_constant(ir, LLVMAnd, ir_resize(ir, finding.index, ir->i32), alignment - 1);
    finding.fault = WEFT_FAULT_ALIGNMENT;
    finding.cell = ir_constant(ir->i32, alignment);
    report_unless(checker, ir_compare_constant(ir, LLVMIntEQ, excess, 0), finding);
}

static void check_mapping(struct checker *checker, struct finding finding)
{
    struct ir *ir = checker->ir;
    const struct checked_access *access = finding.access;
    bool writes = access->kind != WEFT_ACCESS_READ && !LLVMIsALoadInst(access->instruction);
    LLVMValueRef span = ir_offset_constant(
        ir, finding.origin.extent,
        (int64_t)(offsetof(struct weft_extent, mapped) + writes * sizeof(struct weft_span)));
    LLVMValueRef start = ir_load_invariant(ir, ir->i64, span, offsetof(struct weft_span, start));
    LLVMValueRef end = ir_load_invariant(ir, ir->i64, span, offsetof(struct weft_span, end));
    LLVMValueRef past = ir_binary(ir, LLVMAdd, finding.index, access->bytes);
    finding.fault = WEFT_FAULT_MAPPED;
    report_unless(checker,
                  ir_binary(ir, LLVMOr, ir_compare(ir, LLVMIntULE, past, start),
                            ir_compare(ir, LLVMIntUGE, finding.index, end)),
                  finding);
}

/* The driver takes away the extent of an argument that was freed. This is for pointers that were
 * read from memory. */
static void check_freed(struct checker *checker, struct finding finding)
{
    struct ir *ir = checker->ir;
    finding.index = LLVMBuildPtrToInt(ir->builder, checked_pointer(finding.access), ir->i64, "");
    LLVMValueRef page = ir_binary_constant(ir, LLVMLShr, finding.index, WEFT_FREED_PAGE_BITS);
    LLVMValueRef offset = ir_binary_constant(
        ir, LLVMMul, ir_binary_constant(ir, LLVMAnd, page, WEFT_FREED_CLASSES - 1),
        sizeof(uint32_t));
    LLVMValueRef table =
        check_field(checker->kernel, ir->pointer, offsetof(struct weft_check, freed));
    LLVMValueRef word = ir_load_invariant(ir, ir->i32, ir_offset(ir, table, offset), 0);
    finding.fault = WEFT_FAULT_FREED;
    report_unless(checker, ir_compare_constant(ir, LLVMIntEQ, word, 0), finding);
}

void check_misuse(struct checker *checker, const struct checked_access *access,
                  struct origin origin)
{
    struct finding finding = {
        .access = access, .origin = origin, .index = origin.offset, .scale = 1};
    bool may_be_buffer = false, may_be_anywhere = false;
    FOR_EACH(LLVMValueRef, root, access->roots.all)
        if (ir_space(root) != SPACE_LOCAL && !LLVMIsNull(root)) {
            may_be_buffer |= argument_of(checker->kernel, root) >= 0;
            may_be_anywhere |= !is_known_object(checker, root) && ir_space(root) != SPACE_PRIVATE;
        }
    check_alignment(checker, finding);
    if (may_be_buffer && kernel_has_flag(checker->kernel, WEFT_VARIANT_MAPPED))
        check_mapping(checker, finding);
    if (may_be_anywhere)
        check_freed(checker, finding);
}

void check_texels(struct checker *checker)
{
    enum { IMAGE, IS_VALID, IS_WRITE, X, Y, Z };
    struct ir *ir = checker->ir;
    FOR_BODY(call, checker->kernel->item) {
        if (!intrinsic_is(call, INTRINSIC_CHECK_TEXEL))
            continue;
        ir_before(ir, call);
        enum weft_access access =
            LLVMIsNull(LLVMGetOperand(call, IS_WRITE)) ? WEFT_ACCESS_READ : WEFT_ACCESS_WRITE;
        report_fields_unless(
            ir, ir_compare_constant(ir, LLVMIntNE, LLVMGetOperand(call, IS_VALID), 0),
            VALUES(make_place(ir, call, WEFT_FAULT_TEXEL, access, 0), LLVMGetOperand(call, IMAGE),
                   LLVMGetOperand(call, X), LLVMGetOperand(call, Y), LLVMGetOperand(call, Z),
                   LLVMGetOperand(call, IMAGE)));
        LLVMInstructionEraseFromParent(call);
    }
}
