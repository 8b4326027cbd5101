/* Replaces pointers that move through a private array with offsets into it, so that private.c sees
 * every access and can interleave the array. Compilers that make SPIR-V turn most indices in loops
 * into such pointers. */
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/ir/bridge.h"

/* A private variable and the pointers that are derived from it. */
struct derived {
    struct kernel *kernel;
    struct list pointers, consumers; /* the latter are loads, stores and comparisons */
    struct map members, offsets;
    LLVMTypeRef offset_type;
};

static bool is_merge(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static void add_once(struct derived *derived, struct list *list, LLVMValueRef value)
{
    if (map_get(&derived->members, value))
        return;
    map_put(&derived->kernel->arena, &derived->members, value, value);
    list_append(&derived->kernel->arena, list, value);
}

/* Returns false if a pointer escapes. */
static bool collect(struct derived *derived, LLVMValueRef variable)
{
    add_once(derived, &derived->pointers, variable);
    FOR_EACH(LLVMValueRef, pointer, derived->pointers)
        FOR_USERS(user, pointer) {
            struct bridge_offset offset;
            if (is_merge(user) || ir_opcode(user) == LLVMAddrSpaceCast ||
                bridge_offset_of(derived->kernel->ir.layout, user, &offset))
                add_once(derived, &derived->pointers, user);
            else if (LLVMIsAICmpInst(user) ||
                     (ir_is_plain_access(user) &&
                      !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer)))
                add_once(derived, &derived->consumers, user);
            else if (!ir_calls(user, "llvm.lifetime."))
                return false;
        }
    return true;
}

static bool has_foreign_pointer(const struct derived *derived, LLVMValueRef user)
{
    for (unsigned i = LLVMIsASelectInst(user) != NULL; i < ir_operand_count(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!map_get(&derived->members, operand) ||
            !ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind))
            return true;
    }
    return false;
}

static bool should_rewrite(const struct derived *derived)
{
    bool merges = false;
    FOR_EACH(LLVMValueRef, pointer, derived->pointers) {
        if (!ir_is_kind(LLVMTypeOf(pointer), LLVMPointerTypeKind) ||
            (is_merge(pointer) && has_foreign_pointer(derived, pointer)))
            return false;
        merges |= is_merge(pointer);
    }
    FOR_EACH(LLVMValueRef, consumer, derived->consumers)
        if (LLVMIsAICmpInst(consumer) && has_foreign_pointer(derived, consumer))
            return false;
    return merges;
}

static LLVMValueRef offset_of(struct derived *derived, LLVMValueRef pointer);

static LLVMValueRef compute_offset(struct derived *derived, LLVMValueRef pointer)
{
    struct ir *ir = &derived->kernel->ir;
    if (LLVMIsAAllocaInst(pointer))
        return ir_constant(derived->offset_type, 0);
    if (LLVMIsAPHINode(pointer)) {
        ir_before(ir, pointer);
        return LLVMBuildPhi(ir->builder, derived->offset_type, "");
    }
    if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef yes = offset_of(derived, LLVMGetOperand(pointer, 1));
        LLVMValueRef no = offset_of(derived, LLVMGetOperand(pointer, 2));
        ir_before(ir, pointer);
        return ir_select(ir, LLVMGetOperand(pointer, 0), yes, no);
    }
    LLVMValueRef sum = offset_of(derived, LLVMGetOperand(pointer, 0));
    ir_before(ir, pointer);
    return ir_add_offset_of(ir, sum, pointer);
}

static LLVMValueRef offset_of(struct derived *derived, LLVMValueRef pointer)
{
    if (!map_get(&derived->offsets, pointer))
        map_put(&derived->kernel->arena, &derived->offsets, pointer,
                compute_offset(derived, pointer));
    return map_get(&derived->offsets, pointer);
}

static void rewrite_comparison(struct derived *derived, LLVMValueRef comparison)
{
    LLVMValueRef left = offset_of(derived, LLVMGetOperand(comparison, 0));
    LLVMValueRef right = offset_of(derived, LLVMGetOperand(comparison, 1));
    ir_before(&derived->kernel->ir, comparison);
    ir_replace(comparison,
               ir_compare(&derived->kernel->ir, ir_signed_predicate(comparison), left, right));
}

static void rewrite_access(struct derived *derived, LLVMValueRef access)
{
    struct ir *ir = &derived->kernel->ir;
    LLVMValueRef offset = offset_of(derived, ir_address(access));
    ir_before(ir, access);
    LLVMSetOperand(
        access, ir_address_operand(access),
        ir_offset(ir, derived->pointers.items[0], LLVMBuildSExt(ir->builder, offset, ir->i64, "")));
}

/* Private memory is small, but a pointer that is only compared may lie far outside it. */
static void rewrite(struct derived *derived)
{
    derived->offset_type = derived->kernel->ir.i32;
    FOR_EACH(LLVMValueRef, consumer, derived->consumers)
        if (LLVMIsAICmpInst(consumer))
            derived->offset_type = derived->kernel->ir.i64;
    FOR_EACH(LLVMValueRef, phi, derived->pointers)
        for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef offset = offset_of(derived, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
            LLVMAddIncoming(offset_of(derived, phi), &offset, &block, 1);
        }
    FOR_EACH(LLVMValueRef, consumer, derived->consumers)
        (LLVMIsAICmpInst(consumer) ? rewrite_comparison : rewrite_access)(derived, consumer);
}

bool index_private_pointers(struct kernel *kernel)
{
    struct list variables = {0};
    FOR_INSTRUCTIONS(variable, LLVMGetEntryBasicBlock(kernel->item))
        if (LLVMIsAAllocaInst(variable))
            list_append(&kernel->arena, &variables, variable);
    bool changed = false;
    FOR_EACH(LLVMValueRef, variable, variables) {
        struct derived derived = {.kernel = kernel};
        if (collect(&derived, variable) && should_rewrite(&derived)) {
            rewrite(&derived);
            changed = true;
        }
    }
    if (changed)
        kernel_run(kernel, kernel->item, "adce");
    return changed;
}
