/* Gives each thread its own copy of a small buffer that the kernel only counts into, such as a
 * histogram. Nothing in the kernel can see that the counts reach the buffer only when a range of
 * groups ends (emit/counters.c). The copies lie just before local memory, so their atomic
 * operations become plain ones. */
#include "kernels/compiler/backend/analysis/combiners.h"
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/analysis/spin_loops.h"
#include "kernels/compiler/backend/simplify/passes.h"

enum { MOST_COUNTER_BYTES = 160 << 10, MOST_DEPTH = 8 };

/* The atomic instructions on one buffer. */
struct counts {
    const struct atomic *atomic;
    LLVMTypeRef type;
    LLVMAtomicOrdering ordering;
    unsigned instructions;
};

/* All counts must be of one type, and commute. A floating-point sum does so only under relaxed
 * math. */
static bool add_count(const struct kernel *kernel, struct counts *counts, LLVMValueRef count)
{
    const struct atomic *atomic = atomic_of(count);
    if (!atomic || LLVMGetFirstUse(count) ||
        LLVMGetAlignment(count) < ir_bytes(&kernel->ir, LLVMTypeOf(count)))
        return false;
    if (atomic->operation == LLVMAtomicRMWBinOpFAdd &&
        !kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH))
        return false;
    bool fits = !counts->atomic ||
                (counts->atomic->combiner == atomic->combiner && counts->type == LLVMTypeOf(count));
    counts->atomic = atomic;
    counts->type = LLVMTypeOf(count);
    counts->instructions++;
    if (LLVMGetOrdering(count) != LLVMAtomicOrderingMonotonic)
        counts->ordering = LLVMAtomicOrderingSequentiallyConsistent;
    return fits;
}

static bool only_counts(const struct kernel *kernel, struct counts *counts, LLVMValueRef pointer,
                        unsigned depth)
{
    FOR_USERS(user, pointer) {
        bool derives = LLVMIsAGetElementPtrInst(user) || ir_opcode(user) == LLVMAddrSpaceCast;
        if (derives ? depth == MOST_DEPTH || !only_counts(kernel, counts, user, depth + 1)
                    : !add_count(kernel, counts, user))
            return false;
    }
    return true;
}

static unsigned count_loads(const struct kernel *kernel, int argument)
{
    unsigned count = 0;
    FOR_BODY(instruction, kernel->item)
        count += object_argument(kernel, instruction) == argument;
    return count;
}

static bool is_ordered(LLVMValueRef access)
{
    if (LLVMIsAAtomicCmpXchgInst(access))
        return LLVMGetCmpXchgSuccessOrdering(access) > LLVMAtomicOrderingMonotonic;
    return LLVMGetOrdering(access) > LLVMAtomicOrderingMonotonic;
}

/* Whether the host or another kernel could tell that the counts come late: by waiting for them
 * while this kernel waits for an answer, or by an order that the kernel has promised. */
static bool may_be_seen_late(struct kernel *kernel, const struct counts *counts)
{
    unsigned synchronizing = 0;
    bool orders = false;
    FOR_BODY(instruction, kernel->item) {
        if (LLVMIsAFenceInst(instruction) && !LLVMIsAtomicSingleThread(instruction))
            return true;
        if (ir_address_operand(instruction) < 0 || ir_is_plain_access(instruction) ||
            points_into_local_memory(ir_address(instruction)))
            continue;
        synchronizing++;
        orders |= is_ordered(instruction);
    }
    if (synchronizing <= counts->instructions)
        return false;
    return orders || spin_loops(kernel, flow_build(kernel, kernel->item)).count;
}

/* An address that comes from memory or from a number may lead into a shared allocation. */
static bool follows_unknown_address(const struct kernel *kernel)
{
    FOR_BODY(access, kernel->item) {
        if (ir_address_operand(access) < 0 && !LLVMIsACallInst(access))
            continue;
        FOR_OPERANDS(operand, access)
            if (ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind) &&
                !points_into_known_object(kernel, operand))
                return true;
    }
    return false;
}

static bool privatize(struct kernel *kernel, LLVMValueRef buffer)
{
    struct ir *ir = &kernel->ir;
    struct memory_layout *memory = &kernel->memory;
    struct counts counts = {.ordering = LLVMAtomicOrderingMonotonic};
    uint64_t bytes = object_bytes(kernel, buffer);
    int argument = object_argument(kernel, buffer);
    if (memory->counter_bytes + bytes > MOST_COUNTER_BYTES ||
        !only_counts(kernel, &counts, buffer, 0) || !counts.atomic ||
        bytes % ir_bytes(ir, counts.type) || count_loads(kernel, argument) > 1 ||
        may_be_seen_late(kernel, &counts) || follows_unknown_address(kernel))
        return false;
    bind_object_bytes(kernel, buffer);
    /* An index that is a little too large lands in the padding, as it would in the buffer's. */
    memory->counter_bytes += round_up(bytes + WEFT_PADDING, memory->local_alignment);
    bool subtracts = counts.atomic->operation == LLVMAtomicRMWBinOpSub;
    struct counters *counters = ARENA_NEW(&kernel->arena, struct counters, 1);
    *counters = (struct counters){
        .operation = subtracts ? LLVMAtomicRMWBinOpAdd : counts.atomic->operation,
        .ordering = counts.ordering,
        .identity = atomic_identity(counts.atomic, counts.type),
        .argument_offset = kernel->request->arguments[argument].offset,
        .bytes = bytes,
        .distance = memory->counter_bytes,
    };
    list_append(&kernel->arena, &memory->counters, counters);
    ir_before(ir, buffer);
    LLVMValueRef copy = ir_offset_constant(ir, kernel_parameter(kernel, PARAMETER_LOCAL_MEMORY),
                                           -(int64_t)counters->distance);
    ir_replace(buffer, LLVMBuildPointerCast(ir->builder, copy, LLVMTypeOf(buffer), ""));
    return true;
}

bool privatize_counters(struct kernel *kernel)
{
    if (!kernel_has_flag(kernel, WEFT_VARIANT_DISJOINT) ||
        kernel_has_flag(kernel, WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG))
        return false;
    struct list buffers = {0};
    FOR_BODY(buffer, kernel->item)
        if (object_bytes(kernel, buffer))
            list_append(&kernel->arena, &buffers, buffer);
    bool changed = false;
    FOR_EACH(LLVMValueRef, buffer, buffers)
        changed |= privatize(kernel, buffer);
    return changed;
}
