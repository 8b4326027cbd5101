/* Quick code is scalar and not optimized. It is made in a tenth of the time and may run thirty
 * times as long, so it is for a launch whose work is known to be small. */
#include "kernels/compiler/backend/lower/passes.h"

/* A smaller kernel is soon compiled anyway, and is what launches are timed with. */
enum { LEAST_INSTRUCTIONS = 80 };

struct estimate {
    struct arena *arena;
    struct map rounds; /* for each block in a loop: how often a work-item may run it, a double */
};

static void count_rounds(void *state, LLVMBasicBlockRef const *blocks, unsigned count,
                         struct trips trips)
{
    struct estimate *estimate = state;
    const double *outer = map_get(&estimate->rounds, blocks[0]);
    double *rounds = ARENA_NEW(estimate->arena, double, 1);
    *rounds = (outer ? *outer : 1) * (trips.most ? trips.most : UINT32_MAX);
    for (unsigned i = 0; i < count; i++)
        map_put(estimate->arena, &estimate->rounds, blocks[i], rounds);
}

static bool is_worth_it(struct kernel *kernel)
{
    double size = ir_instruction_count(kernel->item), work = 0;
    if (size < LEAST_INSTRUCTIONS)
        return false;
    struct estimate estimate = {.arena = &kernel->arena};
    evolution_visit_loops(kernel_evolution(kernel, kernel->item), count_rounds, &estimate);
    FOR_BODY(instruction, kernel->item) {
        const double *rounds = map_get(&estimate.rounds, LLVMGetInstructionParent(instruction));
        work += rounds ? *rounds : 1;
    }
    return work <= size * kernel->request->variant.quick_rounds;
}

/* The optimizer uses any liberty, and may swap the zeros that a minimum chooses between. */
static bool has_optimized_bits(LLVMModuleRef module)
{
    FOR_MODULE(instruction, module)
        if ((LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction)) ||
            ir_calls(instruction, "llvm.minnum") || ir_calls(instruction, "llvm.maxnum"))
            return true;
    return false;
}

/* Without optimization each value may get a stack slot of its own, and a host's thread that runs
 * kernels may have only 1 MiB left. */
static bool fits_stack(const struct kernel *kernel)
{
    enum { MOST_STACK_BYTES = 512 << 10 };
    uint64_t bytes = 0;
    FOR_BODY(instruction, kernel->item)
        if (LLVMGetFirstUse(instruction))
            bytes += ir_bytes(&kernel->ir, LLVMTypeOf(instruction));
    return bytes <= MOST_STACK_BYTES;
}

bool choose_quick_code(struct kernel *kernel)
{
    const struct backend_request *request = kernel->request;
    if (!(request->variant.quick_rounds || request->passes.is_quick) ||
        !kernel_may_have_versions(kernel) || kernel_needs_lanes(kernel) || !fits_stack(kernel) ||
        has_optimized_bits(kernel->ir.module) || !(request->passes.is_quick || is_worth_it(kernel)))
        return false;
    kernel->facts.scalar_reason = SCALAR_QUICK;
    kernel->target = target_find(request->cpu, false);
    return true;
}
