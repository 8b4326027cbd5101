/* Describes x86-64 CPUs. */
#include "kernels/compiler/backend/target/architecture.h"
#include "kernels/compiler/backend/target/target_bridge.h"
#include "kernels/compiler/backend/target/ternary_logic.h"

#include <stddef.h>

static void describe_natives(struct target *target, bool avx512)
{
    static const char *const estimates[] = {"llvm.x86.sse.rsqrt.ps", "llvm.x86.avx.rsqrt.ps.256"};
    static const char *const finer_estimates[] = {"llvm.x86.avx512.rsqrt14.ps.128",
                                                  "llvm.x86.avx512.rsqrt14.ps.256",
                                                  "llvm.x86.avx512.rsqrt14.ps.512"};
    static const char *const pair_dots[] = {"llvm.x86.sse2.pmadd.wd", "llvm.x86.avx2.pmadd.wd",
                                            "llvm.x86.avx512.pmaddw.d.512"};
    static const char *const mixed_dots[] = {"llvm.x86.avx512.vpdpbusd.128",
                                             "llvm.x86.avx512.vpdpbusd.256",
                                             "llvm.x86.avx512.vpdpbusd.512"};
    static const char *const permutes[] = {NULL, "llvm.x86.avx2.permd",
                                           "llvm.x86.avx512.permvar.si.512"};
    target->natives[NATIVE_PERMUTE] = target->vector_bits > LEAST_VECTOR_BITS ? permutes : NULL;
    static const char *const byte_permutes[] = {"llvm.x86.avx512.permvar.qi.128",
                                                "llvm.x86.avx512.permvar.qi.256",
                                                "llvm.x86.avx512.permvar.qi.512"};
    if (avx512 && bridge_has_features(target->machine, "+avx512vbmi"))
        target->natives[NATIVE_BYTE_PERMUTE] = byte_permutes;
    target->natives[NATIVE_ROOT_ESTIMATE] = avx512 ? finer_estimates : estimates;
    target->natives[NATIVE_PAIR_DOT] = pair_dots;
    if (bridge_has_features(target->machine, avx512 ? "+avx512vnni" : "+avxvnni"))
        target->natives[NATIVE_MIXED_DOT] = mixed_dots;
}

/* Microcode against Gather Data Sampling slows gathers severalfold, from Skylake to the last cores
 * without AVX-VNNI. */
static bool may_have_slowed_gathers(const struct target *target)
{
    return bridge_has_features(target->machine, "+clflushopt,-avxvnni");
}

static void describe(struct target *target, const struct cpu *cpu)
{
    bool avx2 = bridge_has_features(target->machine, "+avx2");
    bool avx512 = bridge_has_features(target->machine, "+avx512bw,+avx512vl,+avx512dq");
    bool amd = bridge_has_features(target->machine, "+sse4a");
    target->vector_bits = avx512 ? 512 : avx2 ? 256 : 128;
    target->vector_registers = avx512 ? 32 : 16;
    target->has_fma = bridge_has_features(target->machine, "+fma");
    target->has_mask_registers = target->converts_longs = avx512;
    target->has_scatter = avx512 && !amd;
    target->has_masked_words = avx2;
    target->merges_halves = bridge_has_features(target->machine, "+f16c,-avx512fp16");
    /* On Zen, loading lane by lane takes half the time. */
    target->has_gather =
        avx2 && !amd && (cpu->has_fast_gathers || !may_have_slowed_gathers(target));
    target->costs = amd ? (avx512 ? &amd_avx512_costs : &amd_avx2_costs)
                        : (avx512 ? &intel_avx512_costs : &intel_avx2_costs);
    if (bridge_has_features(target->machine, "+avx512f"))
        target->is_doubtful = has_doubtful_ternary_logic;
    describe_natives(target, avx512);
}

/* On some virtual machines, each of SSE4a's insertions takes hundreds of cycles. */
const struct architecture x86_architecture = {"x86_64", "+fast-gather,-prefer-256-bit,-sse4a",
                                              describe};
