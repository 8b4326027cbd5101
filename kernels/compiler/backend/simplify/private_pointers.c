/* Replaces pointers that move through a private array with offsets into it, so that private.c sees
 * every access and can interleave the array. Compilers that make SPIR-V turn most indices in loops
 * into such pointers. */
#include "kernels/compiler/backend/state/kernel.h"
#include "kernels/compiler/ir/bridge.h"

/* A private variable and the pointers that are derived from it. */
struct web {
    struct kernel *kernel;
    struct list pointers, consumers; /* the latter are loads, stores and comparisons */
    struct map members, offsets;
    LLVMTypeRef offset_type;
};

static bool is_merge(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

static void add_once(struct web *web, struct list *list, LLVMValueRef value)
{
    if (map_get(&web->members, value))
        return;
    map_put(&web->kernel->arena, &web->members, value, value);
    list_append(&web->kernel->arena, list, value);
}

/* Returns false if a pointer escapes. */
static bool collect(struct web *web, LLVMValueRef variable)
{
    add_once(web, &web->pointers, variable);
    FOR_EACH(LLVMValueRef, pointer, web->pointers)
        FOR_USERS(user, pointer) {
            struct bridge_offset offset;
            if (is_merge(user) || ir_opcode(user) == LLVMAddrSpaceCast ||
                bridge_offset_of(web->kernel->ir.layout, user, &offset))
                add_once(web, &web->pointers, user);
            else if (LLVMIsAICmpInst(user) ||
                     (ir_is_plain_access(user) &&
                      !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer)))
                add_once(web, &web->consumers, user);
            else if (!ir_calls(user, "llvm.lifetime."))
                return false;
        }
    return true;
}

static bool has_foreign_pointer(const struct web *web, LLVMValueRef user)
{
    for (unsigned i = LLVMIsASelectInst(user) != NULL; i < ir_operand_count(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!map_get(&web->members, operand) ||
            !ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind))
            return true;
    }
    return false;
}

static bool should_rewrite(const struct web *web)
{
    bool merges = false;
    FOR_EACH(LLVMValueRef, pointer, web->pointers) {
        if (!ir_is_kind(LLVMTypeOf(pointer), LLVMPointerTypeKind) ||
            (is_merge(pointer) && has_foreign_pointer(web, pointer)))
            return false;
        merges |= is_merge(pointer);
    }
    FOR_EACH(LLVMValueRef, consumer, web->consumers)
        if (LLVMIsAICmpInst(consumer) && has_foreign_pointer(web, consumer))
            return false;
    return merges;
}

static LLVMValueRef offset_of(struct web *web, LLVMValueRef pointer);

static LLVMValueRef compute_offset(struct web *web, LLVMValueRef pointer)
{
    struct ir *ir = &web->kernel->ir;
    if (LLVMIsAAllocaInst(pointer))
        return ir_constant(web->offset_type, 0);
    if (LLVMIsAPHINode(pointer)) {
        ir_before(ir, pointer);
        return LLVMBuildPhi(ir->builder, web->offset_type, "");
    }
    if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef yes = offset_of(web, LLVMGetOperand(pointer, 1));
        LLVMValueRef no = offset_of(web, LLVMGetOperand(pointer, 2));
        ir_before(ir, pointer);
        return ir_select(ir, LLVMGetOperand(pointer, 0), yes, no);
    }
    LLVMValueRef sum = offset_of(web, LLVMGetOperand(pointer, 0));
    struct bridge_offset step = {0};
    bridge_offset_of(ir->layout, pointer, &step);
    ir_before(ir, pointer);
    for (unsigned i = 0; i < step.count; i++) {
        LLVMValueRef index =
            LLVMBuildIntCast2(ir->builder, step.indices[i], web->offset_type, true, "");
        sum = ir_binary(ir, LLVMAdd, sum, ir_binary_constant(ir, LLVMMul, index, step.scales[i]));
    }
    return ir_binary_constant(ir, LLVMAdd, sum, step.constant);
}

static LLVMValueRef offset_of(struct web *web, LLVMValueRef pointer)
{
    if (!map_get(&web->offsets, pointer))
        map_put(&web->kernel->arena, &web->offsets, pointer, compute_offset(web, pointer));
    return map_get(&web->offsets, pointer);
}

static void rewrite_comparison(struct web *web, LLVMValueRef comparison)
{
    LLVMValueRef left = offset_of(web, LLVMGetOperand(comparison, 0));
    LLVMValueRef right = offset_of(web, LLVMGetOperand(comparison, 1));
    ir_before(&web->kernel->ir, comparison);
    ir_replace(comparison,
               ir_compare(&web->kernel->ir, ir_signed_predicate(comparison), left, right));
}

static void rewrite_access(struct web *web, LLVMValueRef access)
{
    struct ir *ir = &web->kernel->ir;
    LLVMValueRef offset = offset_of(web, ir_address(access));
    ir_before(ir, access);
    LLVMSetOperand(
        access, ir_address_operand(access),
        ir_offset(ir, web->pointers.items[0], LLVMBuildSExt(ir->builder, offset, ir->i64, "")));
}

/* Private memory is small, but a pointer that is only compared may lie far outside it. */
static void rewrite(struct web *web)
{
    web->offset_type = web->kernel->ir.i32;
    FOR_EACH(LLVMValueRef, consumer, web->consumers)
        if (LLVMIsAICmpInst(consumer))
            web->offset_type = web->kernel->ir.i64;
    FOR_EACH(LLVMValueRef, phi, web->pointers)
        for (unsigned i = 0; LLVMIsAPHINode(phi) && i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef offset = offset_of(web, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
            LLVMAddIncoming(offset_of(web, phi), &offset, &block, 1);
        }
    FOR_EACH(LLVMValueRef, consumer, web->consumers)
        (LLVMIsAICmpInst(consumer) ? rewrite_comparison : rewrite_access)(web, consumer);
}

void index_private_pointers(struct kernel *kernel)
{
    if (kernel->is_reference)
        return;
    struct list variables = {0};
    FOR_INSTRUCTIONS(variable, LLVMGetEntryBasicBlock(kernel->item))
        if (LLVMIsAAllocaInst(variable))
            list_append(&kernel->arena, &variables, variable);
    bool changed = false;
    FOR_EACH(LLVMValueRef, variable, variables) {
        struct web web = {.kernel = kernel};
        if (collect(&web, variable) && should_rewrite(&web)) {
            rewrite(&web);
            changed = true;
        }
    }
    if (changed)
        kernel_run(kernel, kernel->item, "adce");
}
