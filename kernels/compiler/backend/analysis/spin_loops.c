#include "kernels/compiler/backend/analysis/spin_loops.h"

#include "kernels/compiler/backend/analysis/objects.h"

struct search {
    struct arena *arena;
    const struct loop *loop;
    struct list dependents;
    struct map seen;
};

static void add_dependent(struct search *search, LLVMValueRef instruction)
{
    if (loop_contains(search->loop, instruction))
        list_add_once(search->arena, &search->dependents, &search->seen, instruction);
}

/* The phis up to where a branch's ways meet depend on it. Returns true if a way leaves the loop. */
static bool follow_branch(struct search *search, const struct node *node)
{
    for (;; node = node->parent->node) {
        const struct node *meeting = node->post_dominator;
        for (unsigned i = node->index + 1; i <= meeting->index; i++) {
            const struct node *later = node->parent->nodes.items[i];
            if (!node_is_end(later))
                FOR_PHIS(phi, later->block)
                    add_dependent(search, phi);
        }
        if (!node_is_end(meeting) || node->parent == search->loop)
            return node_is_end(meeting);
    }
}

/* An outlined compare-and-swap loop gives its results through private memory. */
static bool writes_private_memory(LLVMValueRef instruction)
{
    if (!LLVMIsAStoreInst(instruction) && !intrinsic_is(instruction, INTRINSIC_CAS_LOOP))
        return false;
    FOR_OPERANDS(operand, instruction)
        if (ir_is_kind(LLVMTypeOf(operand), LLVMPointerTypeKind) &&
            points_into_private_memory(operand))
            return true;
    return false;
}

static bool may_wait(struct arena *arena, const struct loop *loop, struct list reads)
{
    struct search search = {arena, .loop = loop};
    bool has_followed_memory = false;
    FOR_EACH(LLVMValueRef, read, reads)
        add_dependent(&search, read);
    FOR_EACH(LLVMValueRef, value, search.dependents) {
        if (LLVMIsATerminatorInst(value) && follow_branch(&search, flow_node(loop->flow, value)))
            return true;
        if (!has_followed_memory && writes_private_memory(value)) {
            has_followed_memory = true;
            FOR_LOOP_INSTRUCTIONS(load, loop)
                if (LLVMIsALoadInst(load) && points_into_private_memory(ir_address(load)))
                    add_dependent(&search, load);
        }
        FOR_USERS(user, value)
            add_dependent(&search, user);
    }
    return false;
}

struct list synchronizing_reads(struct kernel *kernel, LLVMValueRef function)
{
    struct list reads = {0};
    FOR_BODY(instruction, function)
        if (ir_is_synchronizing_read(instruction)
                ? !points_into_private_memory(ir_address(instruction))
                : intrinsic_is(instruction, INTRINSIC_CAS_LOOP))
            list_append(&kernel->arena, &reads, instruction);
    return reads;
}

struct list loops_ended_by(struct kernel *kernel, const struct flow *flow, struct list reads)
{
    struct list loops = {0};
    FOR_EACH(struct loop *, loop, flow->loops)
        if (loop->node && !loop->trips && may_wait(&kernel->arena, loop, reads))
            list_append(&kernel->arena, &loops, loop);
    return loops;
}

struct list spin_loops(struct kernel *kernel, const struct flow *flow)
{
    return loops_ended_by(kernel, flow, synchronizing_reads(kernel, flow->function));
}
