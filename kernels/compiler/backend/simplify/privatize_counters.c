/* Gives each thread its own copy of a small buffer that the kernel only counts into, such as a
 * histogram: a tally. Nothing in the kernel can see that the counts reach the buffer only when a
 * range of groups ends. Tallies lie just before local memory, so their atomic operations become
 * plain ones. */
#include "kernels/compiler/backend/analysis/combiners.h"
#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/analysis/objects.h"

enum { MOST_TALLY_BYTES = 160 << 10, MOST_DEPTH = 8 };

struct tally {
    const struct atomic *atomic;
    LLVMTypeRef type;
    uint32_t argument_offset;
    LLVMAtomicOrdering ordering; /* relaxed, unless a count asks for more */
    unsigned count;              /* of its atomic instructions */
    uint64_t bytes, distance;    /* the latter from its start to that of local memory */
};

/* All counts must be of one type, and commute. A floating-point sum does so only under relaxed
 * math. */
static bool add_count(const struct kernel *kernel, struct tally *tally, LLVMValueRef count)
{
    const struct atomic *atomic = atomic_of(count);
    if (!atomic || LLVMGetFirstUse(count) ||
        LLVMGetAlignment(count) < ir_bytes(&kernel->ir, LLVMTypeOf(count)))
        return false;
    if (atomic->operation == LLVMAtomicRMWBinOpFAdd &&
        !kernel_has_flag(kernel, WEFT_VARIANT_RELAXED_MATH))
        return false;
    bool fits = !tally->atomic ||
                (tally->atomic->combiner == atomic->combiner && tally->type == LLVMTypeOf(count));
    tally->atomic = atomic;
    tally->type = LLVMTypeOf(count);
    tally->count++;
    if (LLVMGetOrdering(count) != LLVMAtomicOrderingMonotonic)
        tally->ordering = LLVMAtomicOrderingSequentiallyConsistent;
    return fits;
}

static bool only_counts(const struct kernel *kernel, struct tally *tally, LLVMValueRef pointer,
                        unsigned depth)
{
    FOR_USERS(user, pointer) {
        bool derives = LLVMIsAGetElementPtrInst(user) || ir_opcode(user) == LLVMAddrSpaceCast;
        if (derives ? depth == MOST_DEPTH || !only_counts(kernel, tally, user, depth + 1)
                    : !add_count(kernel, tally, user))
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
static bool may_be_seen_late(struct kernel *kernel, const struct tally *tally)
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
    if (synchronizing <= tally->count)
        return false;
    normalize_flow(kernel, kernel->item);
    return orders || waiting_loops(kernel, flow_build(&kernel->arena, kernel->item)).count;
}

void place_tallies(struct kernel *kernel)
{
    struct ir *ir = &kernel->ir;
    if (kernel->is_reference || !kernel_has_flag(kernel, WEFT_VARIANT_DISJOINT) ||
        kernel_has_flag(kernel, WEFT_VARIANT_CHECKED) ||
        kernel_has_flag(kernel, WEFT_VARIANT_DEBUG))
        return;
    struct list buffers = {0};
    FOR_BODY(buffer, kernel->item)
        if (object_bytes(kernel, buffer))
            list_append(&kernel->arena, &buffers, buffer);
    FOR_EACH(LLVMValueRef, buffer, buffers) {
        struct tally tally = {.ordering = LLVMAtomicOrderingMonotonic,
                              .bytes = object_bytes(kernel, buffer)};
        int argument = object_argument(kernel, buffer);
        if (kernel->tally_bytes + tally.bytes > MOST_TALLY_BYTES ||
            !only_counts(kernel, &tally, buffer, 0) || !tally.atomic ||
            tally.bytes % ir_bytes(ir, tally.type) || count_loads(kernel, argument) > 1 ||
            may_be_seen_late(kernel, &tally))
            continue;
        bind_object_bytes(kernel, buffer);
        tally.argument_offset = kernel->request->arguments[argument].offset;
        /* An index that is a little too large lands in the padding, as it would in the buffer's. */
        tally.distance = kernel->tally_bytes +=
            round_up(tally.bytes + WEFT_PADDING, kernel->local_alignment);
        struct tally *kept = ARENA_NEW(&kernel->arena, struct tally, 1);
        *kept = tally;
        list_append(&kernel->arena, &kernel->tallies, kept);
        ir_before(ir, buffer);
        LLVMValueRef copy = ir_offset_constant(ir, kernel_parameter(kernel, PARAMETER_LOCAL_MEMORY),
                                               -(int64_t)tally.distance);
        ir_replace(buffer, LLVMBuildPointerCast(ir->builder, copy, LLVMTypeOf(buffer), ""));
    }
}

static LLVMValueRef start_of(struct ir *ir, const struct tally *tally, LLVMValueRef local_memory)
{
    return ir_offset_constant(ir, local_memory, -(int64_t)tally->distance);
}

static LLVMValueRef identities(struct kernel *kernel, const struct tally *tally)
{
    return ir_splat(&kernel->ir, atomic_identity(tally->atomic, tally->type),
                    WEFT_ALIGNMENT / ir_bytes(&kernel->ir, tally->type));
}

void clear_tallies(struct kernel *kernel, const LLVMValueRef *parameters)
{
    struct ir *ir = &kernel->ir;
    FOR_EACH(const struct tally *, tally, kernel->tallies) {
        LLVMValueRef start = start_of(ir, tally, parameters[PARAMETER_LOCAL_MEMORY]);
        struct ir_loop loop = ir_loop_begin(ir, ir_constant(ir->i64, 0));
        ir_store(ir, identities(kernel, tally), ir_offset(ir, start, loop.counter), WEFT_ALIGNMENT);
        ir_loop_end(ir, loop, WEFT_ALIGNMENT, ir_constant(ir->i64, (int64_t)tally->bytes));
    }
}

/* Leaves the builder in a block that runs only if the bits at `address` are not those of
 * `identity`. Returns the block that follows it. */
static LLVMBasicBlockRef skip_if_unused(struct ir *ir, LLVMValueRef address, LLVMValueRef identity)
{
    LLVMTypeRef bits = ir_integer_type(ir, ir_bits(ir, LLVMTypeOf(identity)));
    LLVMValueRef found =
        LLVMBuildBitCast(ir->builder, ir_load(ir, LLVMTypeOf(identity), address, 1), bits, "");
    LLVMBasicBlockRef used = ir_new_block(ir, "used"), after = ir_new_block(ir, "handed_in");
    LLVMBuildCondBr(
        ir->builder,
        ir_compare(ir, LLVMIntNE, found, LLVMBuildBitCast(ir->builder, identity, bits, "")), used,
        after);
    ir_at_end(ir, used);
    return after;
}

static void join(struct ir *ir, LLVMBasicBlockRef block)
{
    LLVMBuildBr(ir->builder, block);
    ir_at_end(ir, block);
}

static void hand_in(struct kernel *kernel, const struct tally *tally,
                    const LLVMValueRef *parameters)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef start = start_of(ir, tally, parameters[PARAMETER_LOCAL_MEMORY]);
    LLVMValueRef buffer =
        ir_load_invariant(ir, LLVMPointerTypeInContext(ir->context, SPACE_GLOBAL),
                          parameters[PARAMETER_ARGUMENTS], tally->argument_offset);
    LLVMAtomicRMWBinOp operation = tally->atomic->operation == LLVMAtomicRMWBinOpSub
                                       ? LLVMAtomicRMWBinOpAdd
                                       : tally->atomic->operation;
    LLVMValueRef bytes = ir_constant(ir->i64, (int64_t)tally->bytes);
    struct ir_loop lines = ir_loop_begin(ir, ir_constant(ir->i64, 0));
    LLVMBasicBlockRef next_line =
        skip_if_unused(ir, ir_offset(ir, start, lines.counter), identities(kernel, tally));
    LLVMValueRef end =
        ir_operation(ir, "llvm.umin",
                     VALUES(ir_binary_constant(ir, LLVMAdd, lines.counter, WEFT_ALIGNMENT), bytes));
    struct ir_loop counts = ir_loop_begin(ir, lines.counter);
    LLVMValueRef address = ir_offset(ir, start, counts.counter);
    LLVMBasicBlockRef next_count =
        skip_if_unused(ir, address, atomic_identity(tally->atomic, tally->type));
    LLVMBuildAtomicRMW(ir->builder, operation, ir_offset(ir, buffer, counts.counter),
                       ir_load(ir, tally->type, address, 1), tally->ordering, false);
    join(ir, next_count);
    ir_loop_end(ir, counts, (int64_t)ir_bytes(ir, tally->type), end);
    join(ir, next_line);
    ir_loop_end(ir, lines, WEFT_ALIGNMENT, bytes);
}

void hand_in_tallies(struct kernel *kernel, const LLVMValueRef *parameters)
{
    FOR_EACH(const struct tally *, tally, kernel->tallies)
        hand_in(kernel, tally, parameters);
}
