/* Describes AArch64 CPUs. */
#include "kernels/compiler/backend/target/architecture.h"
#include "kernels/compiler/backend/target/target_bridge.h"

static void describe(struct target *target, const struct cpu *cpu)
{
    (void)cpu;
    target->vector_bits = 128;
    target->vector_registers = 32;
    target->has_fma = true;
    target->gather_cycles = 1;
    static const char *const dots[] = {"llvm.aarch64.neon.sdot", "llvm.aarch64.neon.udot",
                                       "llvm.aarch64.neon.usdot"};
    if (bridge_has_features(target->machine, "+dotprod")) {
        target->natives[NATIVE_SIGNED_DOT] = &dots[0];
        target->natives[NATIVE_UNSIGNED_DOT] = &dots[1];
    }
    if (bridge_has_features(target->machine, "+i8mm"))
        target->natives[NATIVE_MIXED_DOT] = &dots[2];
}

const struct architecture aarch64_architecture = {"aarch64-unknown-linux-gnu", "", describe};
