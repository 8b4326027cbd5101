#include "kernels/compiler/backend/analysis/aliases.h"

#include "kernels/compiler/ir/intrinsics.h"

static bool lists(LLVMValueRef list, LLVMValueRef scope)
{
    for (int i = 0; i < LLVMGetNumOperands(list); i++)
        if (LLVMGetOperand(list, i) == scope)
            return true;
    return false;
}

bool may_alias(const struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
    if (ir_is_marked(ir, a, "invariant.load") || ir_is_marked(ir, b, "invariant.load") ||
        intrinsic_has(b, TRAIT_REPORTS) || ir_calls(b, "llvm.prefetch"))
        return false;
    LLVMValueRef own = LLVMGetMetadata(a, ir_metadata_kind(ir, "alias.scope"));
    LLVMValueRef excluded = LLVMGetMetadata(b, ir_metadata_kind(ir, "noalias"));
    if (!own || !excluded || !ir_is_plain_access(a) ||
        !(ir_is_plain_access(b) || intrinsic_is(b, INTRINSIC_LOCKSTEP)))
        return true;
    for (int i = 0; i < LLVMGetNumOperands(own); i++)
        if (!lists(excluded, LLVMGetOperand(own, i)))
            return true;
    return LLVMGetNumOperands(own) == 0;
}

static const char *const tag_names[] = {"alias.scope", "noalias", "invariant.load"};

bool same_alias_tags(const struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
    for (size_t i = 0; i < COUNT_OF(tag_names); i++) {
        unsigned kind = ir_metadata_kind(ir, tag_names[i]);
        if (LLVMGetMetadata(a, kind) != LLVMGetMetadata(b, kind))
            return false;
    }
    return true;
}

LLVMValueRef copy_alias_tags(const struct ir *ir, LLVMValueRef from, LLVMValueRef to)
{
    for (size_t i = 0; i < COUNT_OF(tag_names); i++) {
        unsigned kind = ir_metadata_kind(ir, tag_names[i]);
        LLVMSetMetadata(to, kind, LLVMGetMetadata(from, kind));
    }
    return to;
}
