/* The target description: all that the back end knows about the CPU. */
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

struct target {
    LLVMTargetMachineRef machine;
    unsigned vector_bits, vector_registers;
    bool has_fma;
    bool has_mask_registers;      /* and with them cheap masked loads and stores of any element */
    bool has_masked_words;        /* masked loads and stores of 32-bit and 64-bit elements */
    bool has_gather, has_scatter; /* that beat moving lane by lane */
    double gather_cycles;         /* for each lane */
};

/* `cpu` is NULL for the host. The result is kept for the life of the process. Returns NULL if LLVM
 * knows no such CPU. */
const struct target *target_find(const char *cpu, bool optimize);
