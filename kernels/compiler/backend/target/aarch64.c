/* Describes AArch64 CPUs. */
#include "kernels/compiler/backend/target/architecture.h"
#include "kernels/compiler/backend/target/target_bridge.h"

#include <string.h>

enum { MOST_VECTOR_BITS = 512 };

static void describe_natives(struct target *target)
{
    static const char *const dots[][2] = {
        {"llvm.aarch64.neon.sdot"}, {"llvm.aarch64.neon.udot"}, {"llvm.aarch64.neon.usdot"}};
    if (bridge_has_features(target->machine, "+dotprod")) {
        target->natives[NATIVE_SIGNED_DOT] = dots[0];
        target->natives[NATIVE_UNSIGNED_DOT] = dots[1];
    }
    if (bridge_has_features(target->machine, "+i8mm"))
        target->natives[NATIVE_MIXED_DOT] = dots[2];
}

/* The table serves code that is made on a machine without SVE. */
static unsigned sve_bits(const struct target *target, const struct cpu *cpu)
{
    static const struct {
        const char *cpu;
        unsigned bits;
    } lengths[] = {
        {"a64fx", 512}, {"neoverse-v1", 256}, {"neoverse-n2", 128}, {"neoverse-v2", 128}};
    if (!bridge_has_features(target->machine, "+sve"))
        return 0;
    unsigned bits = cpu->scalable_bits;
    for (size_t i = 0; !bits && i < sizeof lengths / sizeof *lengths; i++)
        if (!strcmp(cpu->name, lengths[i].cpu))
            bits = lengths[i].bits;
    return bits & (bits - 1) ? 0 : bits; /* LLVM takes only powers of two */
}

/* LLVM keeps vectors of a fixed size in SVE's registers if those are known to be longer than
 * NEON's. Masks stay vectors of words, which become predicates only where they are used. */
static void describe(struct target *target, const struct cpu *cpu)
{
    unsigned bits = sve_bits(target, cpu);
    bool is_wide = bits > LEAST_VECTOR_BITS;
    target->scalable_bits = bits;
    target->vector_bits = !is_wide                  ? LEAST_VECTOR_BITS
                          : bits < MOST_VECTOR_BITS ? bits
                                                    : MOST_VECTOR_BITS;
    target->vector_registers = 32;
    target->has_fma = true;
    target->has_masked_words = bits > 0;
    target->has_gather = target->has_scatter = is_wide;
    target->reorders_loads = true;
    target->costs = !is_wide ? &neon_costs : bits == 256 ? &sve256_costs : &sve512_costs;
    describe_natives(target);
}

const struct architecture aarch64_architecture = {"aarch64", "", describe};
