/* What the file of each architecture provides. */
#pragma once

#include "kernels/compiler/backend/target/target.h"

struct architecture {
    const char *name;   /* as in a triple */
    const char *tuning; /* features that steer LLVM's choices, and need nothing of the CPU */
    /* Fills in all but `machine`, whose features it may ask for. */
    void (*describe)(struct target *target, const struct cpu *cpu);
};

extern const struct architecture x86_architecture, aarch64_architecture;
