/* Adds the checks to the item function, and keeps each access inside its object.
 *
 * A store runs only if it is in bounds. A load from a known object has its index clamped instead:
 * the vectorizer takes a clamped index for strided behind one scalar test, where a branch would
 * cost it a mask and the sharing of loads between rows. */
#include "kernels/compiler/backend/analysis/owners.h"
#include "kernels/compiler/backend/check/check.h"
#include "kernels/compiler/backend/check/passes.h"
#include "kernels/compiler/ir/bridge.h"

static void add_access(struct checker *checker, struct list *accesses, struct checked_access access)
{
    access.roots = roots_of(checker, checked_pointer(&access));
    if (access.roots.is_trusted)
        return;
    access.own_bytes = own_element_bytes(checker->kernel, access.instruction);
    struct checked_access *kept = ARENA_NEW(&checker->kernel->arena, struct checked_access, 1);
    *kept = access;
    list_append(&checker->kernel->arena, accesses, kept);
}

static struct list find_checked_accesses(struct checker *checker)
{
    struct ir *ir = checker->ir;
    struct list accesses = {0};
    FOR_BODY(instruction, checker->kernel->item) {
        struct checked_access access = {.instruction = instruction, .kind = WEFT_ACCESS_WRITE};
        if (ir_address_operand(instruction) >= 0) {
            if (ir_is_marked(ir, instruction, "invariant.load"))
                continue;
            access.operand = (unsigned)ir_address_operand(instruction);
            if (LLVMIsAtomic(instruction))
                access.kind = WEFT_ACCESS_ATOMIC;
            else if (LLVMIsALoadInst(instruction))
                access.kind = WEFT_ACCESS_READ;
            access.bytes = ir_constant(
                ir->i64, (int64_t)LLVMStoreSizeOfType(ir->layout, ir_access_type(instruction)));
            add_access(checker, &accesses, access);
        } else if (LLVMIsAMemIntrinsic(instruction)) {
            ir_before(ir, instruction);
            access.bytes = ir_resize(ir, LLVMGetOperand(instruction, 2), ir->i64);
            add_access(checker, &accesses, access);
            access.operand = 1;
            access.kind = WEFT_ACCESS_READ;
            if (!LLVMIsAMemSetInst(instruction))
                add_access(checker, &accesses, access);
        }
    }
    return accesses;
}

/* An access is in bounds if `index` is below `end`, both unsigned. */
struct bound {
    LLVMValueRef index, end;
    int64_t scale;
};

/* Whether a pointer is always the start of a known object, as after a swap of two. */
static bool is_start(struct checker *checker, LLVMValueRef pointer)
{
    struct roots roots = roots_of(checker, pointer);
    FOR_EACH(LLVMValueRef, root, roots.all)
        if (!is_known_object(checker, root) || !LLVMIsNull(origin_of(checker, root).offset))
            return false;
    return !roots.is_derived;
}

/* `a[i]` is tested in elements, and in 32 bits if `i` has no more, which fits twice the lanes. */
static bool bound_by_element(struct checker *checker, const struct checked_access *access,
                             LLVMValueRef size, struct bound *bound)
{
    struct ir *ir = checker->ir;
    LLVMValueRef pointer = checked_pointer(access);
    struct bridge_offset offset;
    int64_t bytes, constant;
    if (!bridge_offset_of(ir->layout, pointer, &offset) || offset.count != 1 || offset.constant ||
        !is_start(checker, bridge_strip_constant_offset(ir->layout, LLVMGetOperand(pointer, 0),
                                                        &constant)) ||
        constant || !ir_is_constant(access->bytes, &bytes) || bytes > offset.scales[0] ||
        offset.scales[0] <= 0 || LLVMTypeOf(offset.indices[0]) != ir->i64)
        return false;
    ir_before(ir, access->instruction);
    *bound = (struct bound){.index = offset.indices[0], .scale = offset.scales[0]};
    bound->end = ir_binary_constant(
        ir, LLVMUDiv, ir_binary_constant(ir, LLVMAdd, size, bound->scale - bytes), bound->scale);
    LLVMOpcode opcode = ir_opcode(bound->index);
    if ((opcode == LLVMSExt || opcode == LLVMZExt) &&
        LLVMTypeOf(LLVMGetOperand(bound->index, 0)) == ir->i32 &&
        kernel_has_flag(checker->kernel, WEFT_VARIANT_COMPACT)) {
        bound->index = LLVMGetOperand(bound->index, 0);
        bound->end = ir_resize(ir, bound->end, ir->i32);
    }
    return true;
}

/* Constant conditions are wanted at once, and LLVM folds an intrinsic only later. But it would
 * carry a selection into an address, which then has no stride. */
static LLVMValueRef subtract_or_zero(struct ir *ir, LLVMValueRef left, LLVMValueRef right)
{
    if (!LLVMIsAConstant(left) || !LLVMIsAConstant(right))
        return ir_operation(ir, "llvm.usub.sat", VALUES(left, right));
    return ir_select(ir, ir_compare(ir, LLVMIntUGT, left, right),
                     ir_binary(ir, LLVMSub, left, right), LLVMConstNull(LLVMTypeOf(left)));
}

/* Clang sets a vector's component by loading and storing all of it. */
static bool is_part_of_a_store(LLVMValueRef load)
{
    LLVMUseRef use = LLVMGetFirstUse(load);
    LLVMValueRef changed = use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
    if (!changed || LLVMGetOperand(changed, 0) != load || LLVMTypeOf(changed) != LLVMTypeOf(load) ||
        !(LLVMIsAInsertElementInst(changed) || LLVMIsAShuffleVectorInst(changed)))
        return false;
    FOR_USERS(user, changed)
        if (!LLVMIsAStoreInst(user) || ir_address(user) != ir_address(load))
            return false;
    return true;
}

/* The bytes that the access may touch: all of the object's, or none. */
static LLVMValueRef allowed_bytes(struct ir *ir, const struct checked_access *access,
                                  struct origin origin)
{
    LLVMValueRef instruction = access->instruction;
    if (LLVMIsALoadInst(instruction) && is_part_of_a_store(instruction))
        return ir_binary(ir, LLVMOr, origin.readable, origin.writable);
    if (access->kind == WEFT_ACCESS_READ || LLVMIsALoadInst(instruction))
        return origin.readable;
    if (access->kind == WEFT_ACCESS_WRITE || LLVMIsAStoreInst(instruction))
        return origin.writable;
    return ir_binary(ir, LLVMAnd, origin.readable, origin.writable);
}

static struct bound bound_of(struct checker *checker, const struct checked_access *access,
                             struct origin origin)
{
    struct ir *ir = checker->ir;
    LLVMValueRef size = allowed_bytes(ir, access, origin);
    struct bound bound = {.index = origin.offset, .scale = 1};
    if (bound_by_element(checker, access, size, &bound))
        return bound;
    ir_before(ir, access->instruction);
    bound.end = subtract_or_zero(ir, ir_binary_constant(ir, LLVMAdd, size, 1), access->bytes);
    return bound;
}

/* The start of an object must be readable even if the object is too small for the load. */
static bool can_clamp(const struct checker *checker, const struct checked_access *access)
{
    return LLVMIsALoadInst(access->instruction) && access->roots.only && !access->conflicts &&
           LLVMConstIntGetZExtValue(access->bytes) <= WEFT_WIDEST_ACCESS &&
           !kernel_has_flag(checker->kernel, WEFT_VARIANT_ODD_POINTERS);
}

static void clamp(struct ir *ir, const struct checked_access *access, struct bound bound)
{
    LLVMValueRef last = subtract_or_zero(ir, bound.end, ir_constant(LLVMTypeOf(bound.end), 1));
    if (bound.scale == 1)
        last =
            ir_binary_constant(ir, LLVMAnd, last, -(int64_t)LLVMGetAlignment(access->instruction));
    LLVMValueRef index = ir_operation(ir, "llvm.umin", VALUES(bound.index, last));
    LLVMValueRef offset =
        ir_binary_constant(ir, LLVMMul, ir_resize(ir, index, ir->i64), bound.scale);
    LLVMSetOperand(access->instruction, access->operand,
                   LLVMBuildPointerCast(ir->builder, ir_offset(ir, access->roots.only, offset),
                                        LLVMTypeOf(checked_pointer(access)), ""));
}

static struct origin origin_of_access(struct checker *checker, const struct checked_access *access)
{
    struct origin origin = origin_of(checker, checked_pointer(access));
    if (access->roots.only) {
        LLVMValueRef offset = origin.offset;
        origin = origin_of(checker, access->roots.only);
        origin.offset = offset;
    }
    ir_before(checker->ir, access->instruction);
    return origin;
}

/* Returns the condition under which the access must run, or NULL for always. */
static LLVMValueRef check_bounds(struct checker *checker, const struct checked_access *access)
{
    struct ir *ir = checker->ir;
    struct origin origin = origin_of_access(checker, access);
    check_misuse(checker, access, origin);
    struct bound bound = bound_of(checker, access, origin);
    LLVMValueRef holds = ir_compare(ir, LLVMIntULT, bound.index, bound.end);
    if (!LLVMIsAConstant(access->bytes))
        holds = ir_binary(ir, LLVMOr, holds, ir_compare_constant(ir, LLVMIntEQ, access->bytes, 0));
    if (holds == ir_constant(ir->i1, true))
        return NULL;
    report_unless(
        checker, holds,
        (struct finding){access, WEFT_FAULT_BOUNDS, origin, bound.index, bound.scale, NULL});
    if (!can_clamp(checker, access))
        return holds;
    clamp(ir, access, bound);
    return NULL;
}

static void check_conflicts(struct checker *checker, const struct checked_access *access)
{
    struct origin origin = origin_of_access(checker, access);
    LLVMValueRef store = LLVMIsAStoreInst(access->instruction);
    if (store) /* its value is compared with others */
        LLVMSetOperand(store, 0, ir_freeze(checker->ir, LLVMGetOperand(store, 0)));
    if (access->roots.is_local)
        check_races(checker, access, origin);
    else
        check_global_races(checker, access, origin);
}

/* A copy has two accesses, and both are reported before either keeps it from running. */
static void check_accesses(struct checker *checker, const struct list *accesses)
{
    LLVMValueRef condition = NULL;
    FOR_EACH(const struct checked_access *, access, *accesses) {
        condition = ir_both(checker->ir, condition, check_bounds(checker, access));
        const struct checked_access *next =
            access_index + 1 < accesses->count ? accesses->items[access_index + 1] : NULL;
        if (next && next->instruction == access->instruction)
            continue;
        if (condition)
            run_only_if(checker->ir, condition, true, access->instruction);
        condition = NULL;
        if (access->conflicts)
            check_conflicts(checker, access);
    }
}

/* Splitting an array into registers would drop an access at a constant index outside it. */
bool check_constant_overruns(struct kernel *kernel)
{
    struct checker *checker = &(struct checker){.kernel = kernel, .ir = &kernel->ir};
    kernel_run(kernel, kernel->item, "unreachableblockelim,mem2reg");
    struct list all = find_checked_accesses(checker), overruns = {0};
    FOR_EACH(struct checked_access *, access, all) {
        int64_t offset, bytes;
        LLVMValueRef root =
            bridge_strip_constant_offset(checker->ir->layout, checked_pointer(access), &offset);
        if (LLVMIsAAllocaInst(root) && ir_is_constant(access->bytes, &bytes) &&
            (offset < 0 ||
             (uint64_t)(offset + bytes) > ir_bytes(checker->ir, LLVMGetAllocatedType(root))))
            list_append(&checker->kernel->arena, &overruns, access);
    }
    check_accesses(checker, &overruns);
    kernel_run(kernel, kernel->item, "simplifycfg,sroa");
    ir_zero_unset_values(kernel->item);
    return overruns.count;
}

bool add_checks(struct kernel *kernel)
{
    struct checker checker = {.kernel = kernel, .ir = &kernel->ir};
    struct list accesses = find_checked_accesses(&checker);
    struct tracker *tracker = tracker_create(&checker);
    find_conflicts(&checker, &accesses);
    find_global_conflicts(&checker, &accesses);
    check_accesses(&checker, &accesses);
    if (tracker)
        check_unset_uses(tracker);
    check_texels(&checker);
    check_barriers(&checker);
    drop_unset_marks(kernel);
    kernel_run(kernel, kernel->item, "adce,instsimplify");
    drop_passing_checks(kernel);
    return true;
}
