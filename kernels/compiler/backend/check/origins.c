/* Follows each pointer back to its object, and computes its offset there beside it: after
 * Nagarakatte et al., "SoftBound", PLDI 2009. An access that strays into another object is then
 * still wrong. */
#include "kernels/compiler/backend/check/check.h"
#include "kernels/compiler/ir/bridge.h"

enum { MOST_INTEGER_DEPTH = 8 };

static LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : ir_opcode(value);
}

/* Counts the pointers that an integer is computed from, and finds the last of them. One that is
 * subtracted or scaled counts twice, since the result is then no address in its object. */
static unsigned find_pointers(LLVMValueRef integer, unsigned depth, LLVMValueRef *pointer)
{
    LLVMOpcode opcode = opcode_of(integer);
    if (opcode == LLVMPtrToInt) {
        *pointer = LLVMGetOperand(integer, 0);
        return 1;
    }
    if (!LLVMIsABinaryOperator(integer) || depth == MOST_INTEGER_DEPTH)
        return 0;
    unsigned left = find_pointers(LLVMGetOperand(integer, 0), depth + 1, pointer);
    unsigned right = find_pointers(LLVMGetOperand(integer, 1), depth + 1, pointer);
    if (opcode == LLVMAdd || opcode == LLVMAnd || opcode == LLVMOr)
        return left + right;
    return (opcode == LLVMSub ? left : 2 * left) + 2 * right;
}

/* The pointer that this one is computed from, or NULL. */
static LLVMValueRef parent_of(const struct ir *ir, LLVMValueRef pointer)
{
    struct bridge_offset offset;
    LLVMValueRef parent = NULL;
    switch (opcode_of(pointer)) {
    case LLVMGetElementPtr:
        return bridge_offset_of(ir->layout, pointer, &offset) ? LLVMGetOperand(pointer, 0) : NULL;
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        return LLVMGetOperand(pointer, 0);
    case LLVMIntToPtr:
        return find_pointers(LLVMGetOperand(pointer, 0), 0, &parent) == 1 ? parent : NULL;
    default:
        return NULL;
    }
}

struct roots roots_of(struct checker *checker, LLVMValueRef pointer)
{
    struct arena arena = {0};
    struct list pending = {0};
    struct map seen = {0};
    struct roots roots = {.is_local = true, .is_global = true, .is_trusted = true};
    list_add_once(&arena, &pending, &seen, pointer);
    FOR_EACH(LLVMValueRef, value, pending) {
        LLVMValueRef parent = parent_of(checker->ir, value);
        if (parent) {
            list_add_once(&arena, &pending, &seen, parent);
            roots.is_derived |= opcode_of(value) != LLVMAddrSpaceCast;
        } else if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value)) {
            for (int i = LLVMIsASelectInst(value) != NULL; i < LLVMGetNumOperands(value); i++)
                list_add_once(&arena, &pending, &seen, LLVMGetOperand(value, i));
        } else {
            roots.only = !roots.all.count && is_known_object(checker, value) ? value : NULL;
            list_append(&checker->kernel->arena, &roots.all, value);
            roots.is_global &= ir_space(value) == SPACE_GLOBAL;
            roots.is_local &= ir_space(value) == SPACE_LOCAL;
            roots.is_trusted &= is_trusted_object(checker, value);
        }
    }
    arena_finish(&arena);
    return roots;
}

static LLVMValueRef distance_from(struct ir *ir, LLVMValueRef parent, LLVMValueRef pointer)
{
    if (opcode_of(pointer) != LLVMIntToPtr)
        return ir_add_offset_of(ir, ir_constant(ir->i64, 0), pointer);
    return ir_binary(ir, LLVMSub, ir_resize(ir, LLVMGetOperand(pointer, 0), ir->i64),
                     LLVMBuildPtrToInt(ir->builder, parent, ir->i64, ""));
}

static struct origin of_derived(struct checker *checker, LLVMValueRef pointer, LLVMValueRef parent)
{
    struct origin origin = origin_of(checker, parent);
    if (LLVMIsAInstruction(pointer))
        ir_before(checker->ir, pointer);
    else if (LLVMIsAInstruction(origin.offset))
        ir_after(checker->ir, origin.offset);
    origin.offset =
        ir_binary(checker->ir, LLVMAdd, origin.offset, distance_from(checker->ir, parent, pointer));
    return origin;
}

static struct origin of_select(struct checker *checker, LLVMValueRef select)
{
    struct ir *ir = checker->ir;
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    struct origin yes = origin_of(checker, LLVMGetOperand(select, 1));
    struct origin no = origin_of(checker, LLVMGetOperand(select, 2));
    ir_before(ir, select);
    return (struct origin){ir_select(ir, condition, yes.object, no.object),
                           ir_select(ir, condition, yes.offset, no.offset),
                           ir_select(ir, condition, yes.readable, no.readable),
                           ir_select(ir, condition, yes.writable, no.writable),
                           ir_select(ir, condition, yes.extent, no.extent)};
}

/* `origin` is already in the map, which ends the way round a loop. */
static void merge_origins(struct checker *checker, LLVMValueRef phi, struct origin *origin)
{
    struct ir *ir = checker->ir;
    ir_before(ir, phi);
    *origin = (struct origin){
        LLVMBuildPhi(ir->builder, ir->pointer, ""), LLVMBuildPhi(ir->builder, ir->i64, ""),
        LLVMBuildPhi(ir->builder, ir->i64, ""), LLVMBuildPhi(ir->builder, ir->i64, ""),
        LLVMBuildPhi(ir->builder, ir->pointer, "")};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        struct origin incoming = origin_of(checker, LLVMGetIncomingValue(phi, i));
        LLVMAddIncoming(origin->object, &incoming.object, &from, 1);
        LLVMAddIncoming(origin->offset, &incoming.offset, &from, 1);
        LLVMAddIncoming(origin->readable, &incoming.readable, &from, 1);
        LLVMAddIncoming(origin->writable, &incoming.writable, &from, 1);
        LLVMAddIncoming(origin->extent, &incoming.extent, &from, 1);
    }
}

struct origin origin_of(struct checker *checker, LLVMValueRef pointer)
{
    struct arena *arena = &checker->kernel->arena;
    struct origin *origin = map_get(&checker->origins, pointer);
    if (origin)
        return *origin;
    origin = ARENA_NEW(arena, struct origin, 1);
    LLVMValueRef parent = parent_of(checker->ir, pointer);
    if (LLVMIsAPHINode(pointer)) {
        map_put(arena, &checker->origins, pointer, origin);
        merge_origins(checker, pointer, origin);
    } else if (LLVMIsASelectInst(pointer)) {
        *origin = of_select(checker, pointer);
    } else if (parent) {
        *origin = of_derived(checker, pointer, parent);
    } else {
        /* A constant's origin is computed at the start of the function. */
        ir_after(checker->ir,
                 LLVMIsAConstant(pointer) ? LLVMGetParam(checker->kernel->item, 0) : pointer);
        *origin = origin_of_root(checker, pointer);
    }
    map_put(arena, &checker->origins, pointer, origin);
    return *origin;
}
