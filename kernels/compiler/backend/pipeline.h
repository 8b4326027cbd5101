/* The table of passes, which pipeline.c fills and backend.c runs. */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

enum pass_flag {
    OPTIONAL = 1 << 0,    /* the code is right without it, so it can be switched off */
    FOR_VECTORS = 1 << 1, /* a kernel that is scalar as a whole skips it */
    FOR_SPEED = 1 << 2,   /* quick code, and a kernel built with -cl-opt-disable, skip it */
    OR_LANES = 1 << 3,    /* with FOR_SPEED: unless its results depend on vector code */
    FOR_LOOPS = 1 << 4,   /* a region skips it unless it has loops, and none that yields */
    AFTER_A_CHANGE =
        1 << 5,          /* a region skips it if it has not changed since it last had this pass */
    ONLY_HINTS = 1 << 6, /* what it adds does not count as such a change */
    FOR_CHECKS = 1 << 7, /* only with WEFT_VARIANT_CHECKED */
    FOR_LINES = 1 << 8,  /* only with WEFT_VARIANT_LINES */
};

/* A pass returns whether it changed the IR or decided anything, and fails by kernel_fail(). It has
 * one of the four functions. */
struct pass {
    const char *name;
    unsigned flags;
    bool (*run)(struct kernel *kernel);
    bool (*run_on_instruction)(struct kernel *kernel, LLVMValueRef instruction); /* may erase it */
    bool (*run_on_region)(struct kernel *kernel, struct region *region);
    bool (*run_on_source)(struct kernel *kernel, const struct flow *flow); /* of each region */
};

/* A stage needs what the one before it leaves. */
struct stage {
    const char *name;
    const struct pass *passes; /* up to one with no name */
    /* Returns NULL if the stage has left what it promises, and otherwise what is wrong. */
    const char *(*check_contract)(struct kernel *kernel);
};

/* Up to one with no name. */
extern const struct stage stages[];
