/* The shadows of objects. A shadow's pointers are computed as the object's are, so the vectorizer
 * finds the same strides in both. An object that may be written through a pointer whose origin is
 * not known has no shadow, and counts as set. */
#include "kernels/compiler/backend/check/unset.h"
#include "kernels/compiler/ir/bridge.h"

enum { FIRST_SOURCE = WEFT_TAINT_OF_LOCAL - WEFT_TAINT_UNSET + 1, SHADOW_ALIGNMENT = 16 };

static enum shadow_kind kind_of_root(const struct tracker *tracker, LLVMValueRef root)
{
    const struct kernel *kernel = tracker->kernel;
    if (unset_variable_name(root))
        return SHADOW_MARK;
    if (intrinsic_is(root, INTRINSIC_LOCAL_OBJECT))
        return tracker->is_local_untracked ? SHADOW_NONE : SHADOW_OWN;
    if (LLVMIsAAllocaInst(root))
        return is_known_object(tracker->checker, root) && !map_get(&tracker->untracked, root)
                   ? SHADOW_OWN
                   : SHADOW_NONE;
    int argument = LLVMIsALoadInst(root) ? argument_of(kernel, root) : -1;
    uint64_t tracked =
        kernel->request->variant.unset_arguments & ~kernel->memory.shadows.untracked_arguments;
    return argument >= 0 && argument < 64 && tracked >> argument & 1 ? SHADOW_BUFFER : SHADOW_NONE;
}

static enum shadow_kind kind_of(const struct tracker *tracker, const struct roots *roots)
{
    enum shadow_kind kind = SHADOW_NONE;
    FOR_EACH(LLVMValueRef, root, roots->all) {
        if (root_index && kind != kind_of_root(tracker, root))
            return SHADOW_NONE;
        kind = kind_of_root(tracker, root);
    }
    return kind;
}

/* Returns whether it had a shadow. */
static bool untrack(struct tracker *tracker, LLVMValueRef root)
{
    enum shadow_kind kind = kind_of_root(tracker, root);
    if (kind == SHADOW_BUFFER)
        tracker->kernel->memory.shadows.untracked_arguments |=
            argument_bit(argument_of(tracker->kernel, root));
    else if (LLVMIsAAllocaInst(root))
        map_put(&tracker->kernel->arena, &tracker->untracked, root, root);
    else if (kind == SHADOW_OWN)
        tracker->is_local_untracked = true;
    return kind >= SHADOW_OWN;
}

static bool derives_pointer(const struct ir *ir, LLVMValueRef user)
{
    return bridge_offset_of(ir->layout, user, &(struct bridge_offset){0}) ||
           LLVMIsAAddrSpaceCastInst(user) || LLVMIsAFreezeInst(user) || LLVMIsAPHINode(user) ||
           LLVMIsASelectInst(user);
}

static bool keeps_no_copy(LLVMValueRef user, LLVMValueRef pointer)
{
    int address = ir_address_operand(user);
    if (address < 0)
        return LLVMIsAICmpInst(user) || ir_calls(user, "llvm.");
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (i != address && LLVMGetOperand(user, i) == pointer)
            return false;
    return true;
}

static bool escapes(struct tracker *tracker, LLVMValueRef root)
{
    struct arena *arena = &tracker->kernel->arena;
    struct list pointers = {0};
    struct map seen = {0};
    list_append(arena, &pointers, root);
    FOR_EACH(LLVMValueRef, pointer, pointers)
        FOR_USERS(user, pointer)
            if (derives_pointer(tracker->ir, user))
                list_add_once(arena, &pointers, &seen, user);
            else if (!keeps_no_copy(user, pointer))
                return true;
    return false;
}

static LLVMValueRef address_of(LLVMValueRef instruction)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return LLVMGetOperand(instruction, 0);
    return ir_address_operand(instruction) >= 0 ? ir_address(instruction) : NULL;
}

void find_shadowed_accesses(struct tracker *tracker)
{
    struct arena *arena = &tracker->kernel->arena;
    FOR_EACH(LLVMValueRef, instruction, tracker->program) {
        if (kind_of_root(tracker, instruction) && escapes(tracker, instruction))
            untrack(tracker, instruction);
        if (!address_of(instruction))
            continue;
        struct shadowed_access *access =
            map_ensure(arena, &tracker->accesses, instruction, sizeof *access);
        access->roots = roots_of(tracker->checker, address_of(instruction));
    }
    /* A write that has no shadow leaves none to any object that it may reach. */
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH(LLVMValueRef, instruction, tracker->program) {
            struct shadowed_access *access = map_get(&tracker->accesses, instruction);
            if (access)
                access->kind = kind_of(tracker, &access->roots);
            if (access && !access->kind && !LLVMIsALoadInst(instruction))
                FOR_EACH(LLVMValueRef, root, access->roots.all)
                    changed |= untrack(tracker, root);
        }
    }
}

bool reads_taints(const struct tracker *tracker, LLVMValueRef instruction)
{
    const struct shadowed_access *access = map_get(&tracker->accesses, instruction);
    return access && access->kind && !LLVMIsAStoreInst(instruction) &&
           !LLVMIsAMemIntrinsic(instruction) && !is_exchange(instruction) &&
           !is_aggregate(ir_access_type(instruction));
}

static LLVMValueRef shadow_of_root(struct tracker *tracker, LLVMValueRef root)
{
    struct kernel *kernel = tracker->kernel;
    struct ir *ir = tracker->ir;
    if (LLVMIsAAllocaInst(root)) {
        ir_before(ir, root);
        return ir_copy(ir, root, NULL);
    }
    LLVMValueRef extent = origin_of(tracker->checker, root).extent;
    ir_after(ir, root);
    if (intrinsic_is(root, INTRINSIC_LOCAL_OBJECT)) {
        kernel->memory.shadows.has_local_taints = kernel->facts.checks_groups = true;
        return ir_offset(ir, shadow_part(kernel, offsetof(struct weft_check, taints)),
                         LLVMGetOperand(root, 0));
    }
    if (LLVMIsAGetElementPtrInst(extent))
        ir_after(ir, extent);
    return ir_load_invariant(ir, LLVMTypeOf(root), extent, offsetof(struct weft_extent, taints));
}

/* Leaves the builder anywhere. */
static LLVMValueRef shadow_of(struct tracker *tracker, LLVMValueRef pointer)
{
    struct ir *ir = tracker->ir;
    LLVMValueRef shadow = map_get(&tracker->shadows, pointer);
    if (shadow)
        return shadow;
    bool is_derived = derives_pointer(ir, pointer);
    if (is_derived) {
        ir_before(ir, pointer);
        shadow = ir_copy(ir, pointer, NULL);
    } else {
        shadow = shadow_of_root(tracker, pointer);
    }
    map_put(&tracker->kernel->arena, &tracker->shadows, pointer, shadow);
    for (int i = 0; is_derived && i < LLVMGetNumOperands(pointer); i++)
        if (ir_is_kind(LLVMTypeOf(LLVMGetOperand(pointer, i)), LLVMPointerTypeKind))
            LLVMSetOperand(shadow, i, shadow_of(tracker, LLVMGetOperand(pointer, i)));
    return shadow;
}

/* The taint of an object's own unset bytes. Past the table's end, objects go unnamed. */
static unsigned taint_naming(struct tracker *tracker, const struct roots *roots)
{
    struct list *sources = &tracker->sources;
    unsigned index = list_index(*sources, roots->all.items[0]);
    if (roots->all.count > 1 || FIRST_SOURCE + index == WEFT_TAINT_SOURCES)
        return WEFT_TAINT_UNSET;
    if (index == sources->count)
        list_append(&tracker->kernel->arena, sources, roots->all.items[0]);
    return WEFT_TAINT_UNSET | (FIRST_SOURCE + index);
}

static unsigned shadow_alignment(LLVMValueRef access)
{
    unsigned alignment = LLVMGetAlignment(access);
    return alignment < SHADOW_ALIGNMENT ? alignment : SHADOW_ALIGNMENT;
}

/* Taints are stored before their data and loaded after it, so another thread's are never late. */
LLVMValueRef load_taints(struct tracker *tracker, LLVMValueRef access)
{
    struct ir *ir = tracker->ir;
    const struct shadowed_access *shadowed = map_get(&tracker->accesses, access);
    LLVMTypeRef type = taint_type(ir, ir_access_type(access));
    LLVMValueRef shadow =
        shadowed->kind == SHADOW_MARK ? NULL : shadow_of(tracker, ir_address(access));
    ir_after(ir, access);
    if (!shadow)
        return repeated_byte(ir, type, taint_naming(tracker, &shadowed->roots));
    LLVMValueRef bits = ir_load(ir, type, shadow, shadow_alignment(access));
    if (shadowed->kind == SHADOW_OWN)
        return bits;
    /* The rest of a buffer's taint is another kernel's. */
    bits = ir_binary_constant(ir, LLVMLShr, LLVMBuildNot(ir->builder, bits, ""),
                              __builtin_ctz(WEFT_TAINT_UNSET));
    return ir_binary_constant(ir, LLVMMul, ir_binary(ir, LLVMAnd, bits, repeated_byte(ir, type, 1)),
                              taint_naming(tracker, &shadowed->roots));
}

/* What a copy of unknown length or a whole structure brings counts as set. */
void store_taints(struct tracker *tracker, LLVMValueRef access, struct taint taint)
{
    struct ir *ir = tracker->ir;
    const struct shadowed_access *shadowed = map_get(&tracker->accesses, access);
    bool is_inverted = shadowed->kind == SHADOW_BUFFER;
    LLVMValueRef shadow = shadow_of(tracker, address_of(access));
    ir_before(ir, access);
    if (LLVMIsAMemIntrinsic(access) || is_aggregate(ir_access_type(access))) {
        LLVMValueRef bytes =
            LLVMIsAMemIntrinsic(access)
                ? LLVMGetOperand(access, 2)
                : ir_constant(ir->i64, (int64_t)ir_bytes(ir, ir_access_type(access)));
        LLVMBuildMemSet(ir->builder, shadow, ir_constant(ir->i8, -is_inverted), bytes, 1);
        return;
    }
    LLVMValueRef bits = exact_bits(ir, taint, taint_type(ir, ir_access_type(access)));
    ir_store(ir, is_inverted ? LLVMBuildNot(ir->builder, bits, "") : bits, shadow,
             shadow_alignment(access));
}

LLVMValueRef list_sources(struct tracker *tracker)
{
    struct ir *ir = tracker->ir;
    LLVMValueRef objects[WEFT_TAINT_SOURCES] = {make_object(ir, "", WEFT_OBJECT_ANY, 0),
                                                make_object(ir, "", WEFT_OBJECT_ANY_LOCAL, 0)};
    for (unsigned i = FIRST_SOURCE; i < COUNT_OF(objects); i++)
        objects[i] = objects[0];
    FOR_EACH(LLVMValueRef, root, tracker->sources) {
        const char *name = unset_variable_name(root);
        objects[FIRST_SOURCE + root_index] = name ? make_object(ir, name, WEFT_OBJECT_PRIVATE, 0)
                                                  : origin_of(tracker->checker, root).object;
    }
    return LLVMConstArray2(ir->pointer, objects, COUNT_OF(objects));
}
