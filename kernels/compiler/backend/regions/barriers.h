/* What cutting a function at its barriers (barriers.c) shares with carrying values across them
 * (live_values.c). */
#pragma once

#include "kernels/compiler/backend/analysis/shapes.h"

struct barrier {
    unsigned number;
    LLVMBasicBlockRef before, after;
    LLVMValueRef resumed; /* the first instruction after it: restoring goes before this */
    struct list live;
    struct map restored; /* value -> its copy after the barrier */
};

struct slot {
    uint64_t offset;
    bool is_uniform;
    const struct barrier *taken_at;
};

struct cutter {
    struct kernel *kernel;
    const struct shapes *shapes; /* NULL if no value is taken to be uniform */
    struct list barriers, crossing;
    unsigned crossing_count;   /* of the pairs of a value and a barrier that it is live at */
    struct map barrier_before; /* block -> the barrier that it follows */
    struct map values;
};

struct slot *slot_create(struct kernel *kernel, LLVMTypeRef type, bool uniform);
void slot_save(struct kernel *kernel, const struct slot *slot, LLVMValueRef value);
LLVMValueRef slot_load(struct kernel *kernel, const struct slot *slot, LLVMTypeRef type);

/* Saves what is live before each barrier and restores it after, with variables in between. */
void carry_values(struct cutter *cutter);
