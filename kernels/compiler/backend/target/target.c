#include "kernels/compiler/backend/target/target.h"

#include "kernels/compiler/backend/target/architecture.h"
#include "kernels/compiler/backend/target/system.h"
#include "kernels/compiler/backend/target/target_bridge.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct architecture *const architectures[] = {&x86_architecture,
                                                           &aarch64_architecture};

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
                   const struct cpu *described, bool optimize)
{
    const char *cpu = described->name, *features = described->features;
    char triple[64];
    snprintf(triple, sizeof triple, "%s-%s", architecture->name, target_system.triple);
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
static bool create_named(struct target *target, const struct cpu *cpu, bool optimize)
{
    for (size_t i = 0; i < sizeof architectures / sizeof *architectures; i++)
        if (create(target, architectures[i], cpu, optimize))
            return true;
    return false;
}

static struct cpu host;

void target_set_host(struct cpu cpu)
{
    host = cpu;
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
    if (!cpu && !host.name)
        host = (struct cpu){.name = LLVMGetHostCPUName(), .features = LLVMGetHostCPUFeatures()};
    struct known *known = malloc(sizeof *known + strlen(name) + 1);
    /* Code for a named CPU runs at this machine's vector length too. */
    const struct cpu named = {.name = cpu, .features = "", .scalable_bits = host.scalable_bits};
    if (!known || !create_named(&known->target, cpu ? &named : &host, optimize)) {
        free(known);
        return NULL;
    }
    memcpy(known->cpu, name, strlen(name) + 1);
    known->optimize = optimize;
    known->next = known_targets;
    known_targets = known;
    return &known->target;
}

bool target_knows_cpu(const char *cpu, bool will_run)
{
    const struct target *named = target_find(cpu, true);
    if (!named || !will_run)
        return named;
    const struct target *host = target_find(NULL, true);
    return host &&
           LLVMGetTargetMachineTarget(named->machine) == LLVMGetTargetMachineTarget(host->machine);
}
