/* Tells LLVM which loads and stores cannot meet: those in different address spaces, local variables
 * or unshared buffers. The tags are alias scopes, one for each such object. Unlike `noalias`
 * parameters they say nothing about barriers, and they hold between work-items too. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/lower/passes.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

/* A set of scopes is a mask. */
enum { SCOPE_PRIVATE, SCOPE_OTHER_LOCAL, SCOPE_OTHER_GLOBAL, FIRST_OBJECT_SCOPE, MOST_SCOPES = 64 };

struct scopes {
    struct kernel *kernel;
    unsigned count;
    const void *keys[MOST_SCOPES];
    LLVMMetadataRef nodes[MOST_SCOPES];
    uint64_t local, global; /* all scopes of these address spaces */
};

static uint64_t bit(unsigned index)
{
    return UINT64_C(1) << index;
}

static uint64_t scope_for(struct scopes *scopes, const void *key, uint64_t *space, unsigned other)
{
    unsigned index = FIRST_OBJECT_SCOPE;
    while (index < scopes->count && scopes->keys[index] != key)
        index++;
    if (index == MOST_SCOPES)
        return bit(other);
    scopes->keys[index] = key;
    scopes->count += index == scopes->count;
    *space |= bit(index);
    return bit(index);
}

/* 0 if the object is not known. */
static uint64_t scope_of_object(struct scopes *scopes, LLVMValueRef object)
{
    const struct kernel *kernel = scopes->kernel;
    if (LLVMIsAAllocaInst(object))
        return bit(SCOPE_PRIVATE);
    if (intrinsic_is(object, INTRINSIC_LOCAL_OBJECT))
        return scope_for(scopes, LLVMGetOperand(object, 0), &scopes->local, SCOPE_OTHER_LOCAL);
    int argument = object_argument(kernel, object);
    if (argument < 0)
        return 0;
    if (!kernel->facts.is_restrict[argument] && !kernel_has_flag(kernel, WEFT_VARIANT_DISJOINT))
        return bit(SCOPE_OTHER_GLOBAL);
    return scope_for(scopes, &kernel->request->arguments[argument], &scopes->global,
                     SCOPE_OTHER_GLOBAL);
}

static uint64_t scopes_of_space(const struct scopes *scopes, unsigned space)
{
    switch (space) {
    case SPACE_PRIVATE:
        return bit(SCOPE_PRIVATE);
    case SPACE_LOCAL:
        return scopes->local;
    case SPACE_GENERIC:
        return bit(SCOPE_PRIVATE) | scopes->local | scopes->global;
    default:
        return scopes->global;
    }
}

static uint64_t scopes_of(struct scopes *scopes, LLVMValueRef pointer)
{
    LLVMValueRef objects[BRIDGE_MOST];
    unsigned count = bridge_underlying_objects(pointer, objects);
    uint64_t set = 0;
    bool known = count > 0;
    for (unsigned i = 0; i < count; i++) {
        uint64_t scope = scope_of_object(scopes, objects[i]);
        known &= scope != 0;
        set |= scope;
    }
    return known ? set : scopes_of_space(scopes, ir_space(pointer));
}

static void make_nodes(struct scopes *scopes)
{
    LLVMContextRef context = scopes->kernel->ir.context;
    LLVMMetadataRef name = LLVMMDStringInContext2(context, "weft", strlen("weft"));
    LLVMMetadataRef domain = LLVMMDNodeInContext2(context, &name, 1);
    for (unsigned i = 0; i < scopes->count; i++) {
        const char letters[] = {(char)('a' + i / 8), (char)('a' + i % 8)};
        name = LLVMMDStringInContext2(context, letters, sizeof letters);
        scopes->nodes[i] = LLVMMDNodeInContext2(context, IR_ARRAY(LLVMMetadataRef, name, domain));
    }
}

static void tag(struct scopes *scopes, LLVMValueRef access, const char *kind, uint64_t set)
{
    struct ir *ir = &scopes->kernel->ir;
    LLVMMetadataRef members[MOST_SCOPES];
    unsigned count = 0;
    for (unsigned i = 0; i < scopes->count; i++)
        if (set & bit(i))
            members[count++] = scopes->nodes[i];
    LLVMMetadataRef list = LLVMMDNodeInContext2(ir->context, members, count);
    LLVMSetMetadata(access, ir_metadata_kind(ir, kind), LLVMMetadataAsValue(ir->context, list));
}

/* Fences and atomic writes do not order the stores that bypass the caches. */
static bool may_publish(LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction))
        return true;
    return ir_address_operand(instruction) >= 0 && !LLVMIsALoadInst(instruction) &&
           !ir_is_plain_access(instruction) && ir_space(ir_address(instruction)) != SPACE_LOCAL;
}

static void find_unread_arguments(struct scopes *scopes)
{
    struct kernel *kernel = scopes->kernel;
    uint64_t read = 0;
    FOR_BODY(access, kernel->item)
        if (may_publish(access))
            return;
        else if (ir_address_operand(access) >= 0 &&
                 !(LLVMIsAStoreInst(access) && ir_is_plain_access(access)) &&
                 !ir_is_marked(&kernel->ir, access, "invariant.load"))
            read |= scopes_of(scopes, ir_address(access));
    for (unsigned scope = FIRST_OBJECT_SCOPE; scope < scopes->count; scope++)
        for (unsigned i = 0; i < kernel->request->argument_count && i < 64; i++)
            if (scopes->keys[scope] == &kernel->request->arguments[i] && !(read & bit(scope)))
                kernel->facts.unread_arguments |= bit(i);
}

bool tag_aliases(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    struct scopes scopes = {.kernel = kernel,
                            .count = FIRST_OBJECT_SCOPE,
                            .local = bit(SCOPE_OTHER_LOCAL),
                            .global = bit(SCOPE_OTHER_GLOBAL)};
    /* An unknown pointer gets every scope of its address space, so all are found first. */
    FOR_BODY(access, kernel->item)
        if (ir_address_operand(access) >= 0)
            scopes_of(&scopes, ir_address(access));
    make_nodes(&scopes);
    if (kernel_has_flag(kernel, WEFT_VARIANT_STREAMING))
        find_unread_arguments(&scopes);

    FOR_BODY(access, kernel->item) {
        if (intrinsic_is(access, INTRINSIC_LOCKSTEP)) {
            tag(&scopes, access, "alias.scope", scopes.local);
            tag(&scopes, access, "noalias", ~scopes.local);
        }
        if (ir_address_operand(access) < 0 || ir_is_marked(ir, access, "invariant.load"))
            continue;
        if (ir_space(ir_address(access)) == SPACE_CONSTANT && LLVMIsALoadInst(access)) {
            ir_mark(ir, access, "invariant.load");
            continue;
        }
        uint64_t set = scopes_of(&scopes, ir_address(access));
        tag(&scopes, access, "alias.scope", set);
        tag(&scopes, access, "noalias", ~set);
    }
    return true;
}
