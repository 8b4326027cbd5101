/* The target description: all that the back end knows about the CPU. */
#pragma once

#include "kernels/compiler/backend/target/costs.h"

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

enum { LEAST_VECTOR_BITS = 128 };

/* Instructions on lanes of 32 bits, which LLVM has no portable name for. */
enum native {
    NATIVE_ROOT_ESTIMATE, /* 1 / sqrt(x), to 11 bits or more */
    NATIVE_PERMUTE,       /* the lanes of one register, picked by the low bits of another's */
    NATIVE_BYTE_PERMUTE,  /* the same for its bytes */
    NATIVE_PAIR_DOT,      /* the sum of the products of two words' signed halves */
    NATIVE_SIGNED_DOT,    /* a word, plus the products of the bytes of two more */
    NATIVE_UNSIGNED_DOT,
    NATIVE_MIXED_DOT, /* the first of the two has unsigned bytes */
    NATIVE_COUNT,
};

struct target {
    LLVMTargetMachineRef machine;
    unsigned vector_bits, vector_registers;
    unsigned scalable_bits; /* the known length of registers that have no fixed one, or 0 */
    bool has_fma;
    bool has_mask_registers;      /* and with them cheap masked loads and stores of any element */
    bool has_masked_words;        /* masked loads and stores of 32-bit and 64-bit elements */
    bool has_gather, has_scatter; /* that beat moving lane by lane */
    bool converts_longs;          /* vectors of them, to doubles and back; and multiplies them */
    bool merges_halves;           /* a load of one half waits for its register's old value */
    bool reorders_loads;          /* a load may pass an earlier one, even across a branch */
    const struct costs *costs;
    /* NULL, or LLVM's name for each size of register from the least on, up to the largest or to a
     * NULL. Any further operands take all ones. */
    const char *const *natives[NATIVE_COUNT];
    /* NULL, or whether machine code may show a fault of LLVM's in folding loads and masks. */
    bool (*is_doubtful)(LLVMMemoryBufferRef object);
};

/* `cpu` is NULL for the host. The result is kept for the life of the process. Returns NULL if LLVM
 * knows no such CPU. */
const struct target *target_find(const char *cpu, bool optimize);

struct cpu {
    const char *name, *features; /* as LLVM spells them; they must outlive the back end's use */
    bool has_fast_gathers;       /* the microcode that slows them on some CPUs is known to be off */
    unsigned scalable_bits;      /* the length that the system has given SVE's registers, or 0 */
};

/* Says what the host's CPU is, before any code is made for it. By default it is this process's. */
void target_set_host(struct cpu cpu);

/* Whether LLVM has a CPU of this name; if the code is to run, one of this machine's architecture.
 */
bool target_knows_cpu(const char *cpu, bool will_run);

static inline bool has_dot_product(const struct target *target)
{
    return target->natives[NATIVE_PAIR_DOT] || target->natives[NATIVE_SIGNED_DOT];
}
