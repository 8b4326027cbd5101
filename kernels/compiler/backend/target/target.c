#include "kernels/compiler/backend/target/target.h"

#include "kernels/compiler/backend/backend.h"
#include "kernels/compiler/backend/target/target_bridge.h"
#include "kernels/compiler/backend/target/ternary_logic.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct architecture {
    const char *triple;
    const char *tuning; /* features that steer LLVM's choices, and need nothing of the CPU */
    void (*describe)(struct target *target, const struct backend_cpu *cpu);
};

static void describe_x86_natives(struct target *target, bool avx512)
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

static void describe_x86(struct target *target, const struct backend_cpu *cpu)
{
    bool avx2 = bridge_has_features(target->machine, "+avx2");
    bool avx512 = bridge_has_features(target->machine, "+avx512bw,+avx512vl,+avx512dq");
    bool amd = bridge_has_features(target->machine, "+sse4a");
    target->vector_bits = avx512 ? 512 : avx2 ? 256 : 128;
    target->vector_registers = avx512 ? 32 : 16;
    target->has_fma = bridge_has_features(target->machine, "+fma");
    target->has_mask_registers = avx512;
    target->has_scatter = avx512 && !amd;
    target->has_masked_words = avx2;
    target->merges_halves = bridge_has_features(target->machine, "+f16c,-avx512fp16");
    /* On Zen, loading lane by lane takes half the time. */
    target->has_gather =
        avx2 && !amd && (cpu->has_fast_gathers || !may_have_slowed_gathers(target));
    target->gather_cycles = target->has_gather ? 0.8 : 1;
    if (bridge_has_features(target->machine, "+avx512f"))
        target->is_doubtful = has_doubtful_ternary_logic;
    describe_x86_natives(target, avx512);
}

static void describe_aarch64(struct target *target, const struct backend_cpu *cpu)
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

static const struct architecture architectures[] = {
    /* On some virtual machines, each of SSE4a's insertions takes hundreds of cycles. */
    {"x86_64-unknown-linux-gnu", "+fast-gather,-prefer-256-bit,-sse4a", describe_x86},
    {"aarch64-unknown-linux-gnu", "", describe_aarch64},
};

static void initialize_llvm(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
}

static LLVMTargetMachineRef create_machine(LLVMTargetRef generator, const char *triple,
                                           const char *cpu, const char *features, bool optimize)
{
    return LLVMCreateTargetMachine(generator, triple, cpu, features,
                                   optimize ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone,
                                   LLVMRelocPIC, LLVMCodeModelDefault);
}

/* The CPU is described as it is, before the tuning hides any of its features. */
static bool create(struct target *target, const struct architecture *architecture,
                   const struct backend_cpu *described, bool optimize)
{
    const char *triple = architecture->triple, *cpu = described->name,
               *features = described->features;
    LLVMTargetRef generator;
    char *all_features;
    if (LLVMGetTargetFromTriple(triple, &generator, NULL) ||
        !bridge_cpu_is_valid(generator, triple, cpu) ||
        asprintf(&all_features, "%s,%s", features, architecture->tuning) < 0)
        return false;
    *target =
        (struct target){.machine = create_machine(generator, triple, cpu, features, optimize)};
    architecture->describe(target, described);
    LLVMDisposeTargetMachine(target->machine);
    target->machine = create_machine(generator, triple, cpu, all_features, optimize);
    free(all_features);
    return true;
}

/* A CPU's name tells its architecture. */
static bool create_named(struct target *target, const struct backend_cpu *cpu, bool optimize)
{
    for (size_t i = 0; i < sizeof architectures / sizeof *architectures; i++)
        if (create(target, &architectures[i], cpu, optimize))
            return true;
    return false;
}

static struct backend_cpu host;

void backend_set_host(struct backend_cpu cpu)
{
    host = cpu;
}

static bool create_host(struct target *target, bool optimize)
{
    if (!host.name)
        host = (struct backend_cpu){LLVMGetHostCPUName(), LLVMGetHostCPUFeatures(), false};
    return create_named(target, &host, optimize);
}

const struct target *target_find(const char *cpu, bool optimize)
{
    static struct known {
        struct known *next;
        struct target target;
        bool optimize;
        char cpu[];
    } *known_targets;

    const char *name = cpu ? cpu : "";
    for (struct known *known = known_targets; known; known = known->next)
        if (known->optimize == optimize && !strcmp(known->cpu, name))
            return &known->target;

    initialize_llvm();
    struct known *known = malloc(sizeof *known + strlen(name) + 1);
    if (!known ||
        !(cpu ? create_named(&known->target, &(struct backend_cpu){cpu, "", false}, optimize)
              : create_host(&known->target, optimize))) {
        free(known);
        return NULL;
    }
    memcpy(known->cpu, name, strlen(name) + 1);
    known->optimize = optimize;
    known->next = known_targets;
    known_targets = known;
    return &known->target;
}

bool backend_knows_cpu(const char *cpu, bool will_run)
{
    const struct target *named = target_find(cpu, true);
    if (!named || !will_run)
        return named;
    const struct target *host = target_find(NULL, true);
    return host &&
           LLVMGetTargetMachineTarget(named->machine) == LLVMGetTargetMachineTarget(host->machine);
}
