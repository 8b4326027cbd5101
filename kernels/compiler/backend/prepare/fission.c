/* Splits a loop that carries more independent sums than there are registers into several loops that
 * each carry a partition of them. Kernels that were tuned for a GPU's large register file have such
 * loops. */
#include "kernels/compiler/backend/analysis/recurrences.h"
#include "kernels/compiler/backend/analysis/shapes.h"
#include "kernels/compiler/backend/prepare/passes.h"
#include "kernels/compiler/ir/bridge.h"

/* Varying phis that mix, as in `x = x * y; y = y + x`, form one sum. */
struct sum {
    struct membership set;
    unsigned phis, partition; /* the latter is the number of the loop that carries it */
};

static struct sum *sum_of(const struct map *sums, LLVMValueRef value)
{
    struct sum *sum = map_get(sums, value);
    return sum ? set_leader(&sum->set) : NULL;
}

/* The sum that an instruction's operands belong to, once they have been merged; or NULL. */
static struct sum *merge_operands(const struct map *sums, LLVMValueRef instruction)
{
    struct sum *sum = sum_of(sums, instruction);
    for (unsigned i = 0; i < ir_operand_count(instruction); i++) {
        struct sum *other = sum_of(sums, LLVMGetOperand(instruction, i));
        if (sum && other && other != sum) {
            other->set.joined = &sum->set;
            sum->phis += other->phis;
        }
        sum = sum ? sum : other;
    }
    return sum;
}

/* Maps the instructions of a loop to their sums. Returns false if the loop does much else. */
static bool find_sums(const struct shapes *shapes, LLVMBasicBlockRef block, struct map *sums)
{
    struct arena *arena = &shapes->kernel->arena;
    unsigned shared = 0, own = 0;
    FOR_INSTRUCTIONS(instruction, block) {
        struct sum *sum = NULL;
        if (bridge_writes_memory(instruction) && !ir_calls(instruction, "llvm.prefetch"))
            return false;
        if (!LLVMIsAPHINode(instruction)) {
            sum = merge_operands(sums, instruction);
            own += sum != NULL;
            shared += !sum && ir_is_float(LLVMTypeOf(instruction)) && !LLVMIsALoadInst(instruction);
        } else if (!shape_is_uniform(shape_of(shapes, instruction))) {
            sum = ARENA_NEW(arena, struct sum, 1);
            sum->phis = 1;
        }
        map_put(arena, sums, instruction, sum);
    }
    FOR_PHIS(phi, block)
        if (map_get(sums, phi))
            merge_operands(sums, phi);
    /* What the sums share is computed again in each loop. */
    return 2 * shared <= own;
}

/* Returns the number of loops, which is 1 where registers are enough. */
static unsigned deal_sums(LLVMBasicBlockRef block, const struct map *sums, unsigned registers)
{
    unsigned total = 0, filled = 0, partition = 0;
    FOR_PHIS(phi, block) {
        struct sum *sum = map_get(sums, phi);
        if (!sum || sum->set.joined)
            continue;
        if (filled && filled + sum->phis > registers / 2) {
            partition++;
            filled = 0;
        }
        sum->partition = partition;
        filled += sum->phis;
        total += sum->phis;
    }
    return 4 * total <= 3 * registers ? 1 : partition + 1;
}

/* Each copy serves the uses of some sums after the loop. The rest of it is dead code. */
static void split(LLVMBasicBlockRef block, LLVMBasicBlockRef exit, const struct map *sums,
                  unsigned partitions)
{
    for (unsigned partition = 1; partition < partitions; partition++) {
        LLVMValueRef copy = LLVMGetFirstInstruction(bridge_repeat_loop(block));
        FOR_INSTRUCTIONS(instruction, block) {
            const struct sum *sum = sum_of(sums, instruction);
            FOR_PHIS(result, exit)
                if (sum && sum->partition == partition && LLVMGetOperand(result, 0) == instruction)
                    LLVMSetOperand(result, 0, copy);
            copy = LLVMGetNextInstruction(copy);
        }
    }
}

bool split_crowded_loops(struct kernel *kernel, const struct flow *flow)
{
    const struct shapes *shapes = shapes_of_group(kernel, flow);
    bool any = false;
    FOR_EACH(const struct loop *, loop, shapes->flow->loops) {
        if (!loop_is_innermost(loop) || loop->nodes.count != 2 ||
            route_of(shapes, loop->node)->is_divergent || loop->node->edges.count != 1)
            continue;
        struct map sums = {0};
        if (!find_sums(shapes, loop->node->block, &sums))
            continue;
        unsigned partitions = deal_sums(loop->node->block, &sums, kernel->target->vector_registers);
        split(loop->node->block, loop_exit(loop), &sums, partitions);
        any |= partitions > 1;
    }
    return any;
}
