/* Splits a loop that carries more independent sums than there are registers into several loops that
 * each carry a share. Kernels that were tuned for a GPU's large register file have such loops. */
#include "bridge.h"
#include "shapes.h"
#include "steps.h"

/* The one varying phi that an instruction depends on; NULL for none, and no phi for several. */
static LLVMValueRef source_phi(const struct shapes *shapes, struct map *known,
                               LLVMValueRef instruction)
{
    LLVMValueRef source = NULL;
    if (LLVMIsAPHINode(instruction))
        source = shape_is_uniform(shape_of(shapes, instruction)) ? NULL : instruction;
    else
        for (unsigned i = 0; i < ir_operand_count(instruction); i++) {
            LLVMValueRef other = map_get(known, LLVMGetOperand(instruction, i));
            if (other)
                source = !source || source == other ? other : instruction;
        }
    map_put(&shapes->kernel->arena, known, instruction, source);
    return source;
}

/* The loop's varying phis; or none, unless it does nothing else and they do not mix. */
static struct list independent_sums(const struct shapes *shapes, LLVMBasicBlockRef block,
                                    struct map *sources)
{
    struct list sums = {0};
    unsigned shared = 0, own = 0;
    FOR_INSTRUCTIONS(instruction, block) {
        LLVMValueRef source = source_phi(shapes, sources, instruction);
        if (bridge_writes_memory(instruction) || (source && !LLVMIsAPHINode(source)))
            return (struct list){0};
        if (source == instruction)
            list_append(&shapes->kernel->arena, &sums, instruction);
        else if (source)
            own++;
        else
            shared += ir_is_float(LLVMTypeOf(instruction)) && !LLVMIsALoadInst(instruction);
    }
    /* What the sums share is computed again in each loop. */
    return 2 * shared <= own ? sums : (struct list){0};
}

static LLVMValueRef copy_of(const struct map *copies, LLVMValueRef value)
{
    LLVMValueRef copy = map_get(copies, value);
    return copy ? copy : value;
}

/* Puts a copy of a one-block loop before it. */
static struct map copy_loop(struct kernel *kernel, LLVMBasicBlockRef block)
{
    struct ir *ir = &kernel->ir;
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    LLVMBasicBlockRef before = LLVMGetIncomingBlock(first, LLVMGetIncomingBlock(first, 0) == block);
    LLVMBasicBlockRef between = bridge_split_block(LLVMGetBasicBlockTerminator(before));
    ir_at_end(ir, before);
    LLVMBasicBlockRef loop = ir_new_block(ir, "share");
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(before), 0, loop);

    struct map copies = {0};
    ir_at_end(ir, loop);
    FOR_INSTRUCTIONS(instruction, block) {
        LLVMValueRef copy = LLVMIsAPHINode(instruction)
                                ? LLVMBuildPhi(ir->builder, LLVMTypeOf(instruction), "")
                                : LLVMInstructionClone(instruction);
        for (int i = 0; i < LLVMGetNumOperands(copy); i++)
            LLVMSetOperand(copy, i, copy_of(&copies, LLVMGetOperand(copy, i)));
        if (!LLVMIsAPHINode(copy))
            LLVMInsertIntoBuilder(ir->builder, copy);
        map_put(&kernel->arena, &copies, instruction, copy);
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop);
    for (unsigned i = 0; i < 2; i++)
        LLVMSetSuccessor(branch, i, LLVMGetSuccessor(branch, i) == block ? loop : between);
    FOR_PHIS(phi, block)
        LLVMAddIncoming(
            copy_of(&copies, phi),
            (LLVMValueRef[]){ir_incoming(phi, between), copy_of(&copies, ir_incoming(phi, block))},
            IR_ARRAY(LLVMBasicBlockRef, before, loop));
    return copies;
}

/* Each copy serves the uses of some sums after the loop. The rest of it is dead code. */
static void split(struct kernel *kernel, LLVMBasicBlockRef block, const struct list *sums,
                  const struct map *sources, unsigned share)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    LLVMBasicBlockRef exit = LLVMGetSuccessor(branch, LLVMGetSuccessor(branch, 0) == block);
    for (unsigned first = share; first < sums->count; first += share) {
        struct map copies = copy_loop(kernel, block);
        FOR_PHIS(result, exit)
            for (unsigned i = first; i < first + share && i < sums->count; i++)
                if (map_get(sources, LLVMGetOperand(result, 0)) == sums->items[i])
                    LLVMSetOperand(result, 0, copy_of(&copies, LLVMGetOperand(result, 0)));
    }
}

bool split_crowded_loops(struct kernel *kernel, LLVMValueRef function)
{
    const struct shapes *shapes = shapes_of_group(kernel, function);
    unsigned registers = kernel->target->vector_registers;
    bool any = false;
    FOR_EACH(const struct level *, loop, shapes->flow->levels) {
        if (!loop_is_innermost(loop) || loop->nodes.count != 2 || loop->node->is_divergent ||
            loop->node->edges.count != 1)
            continue;
        struct map sources = {0};
        struct list sums = independent_sums(shapes, loop->node->block, &sources);
        if (4 * sums.count <= 3 * registers)
            continue;
        split(kernel, loop->node->block, &sums, &sources, registers / 2);
        any = true;
    }
    return any;
}
