/* Finds uses of memory that was never written, after Stepanov and Serebryany, "MemorySanitizer",
 * CGO 2015. A value that may be unset has a taint (weft/check.h) beside it, and an object a shadow
 * of its bytes' taints. Copies and arithmetic only pass taints on. A fault is a use that shows: a
 * branch, an address, or a result that leaves for global memory. */
#pragma once

#include "kernels/compiler/backend/check/check.h"

/* `bits` is NULL for a value that is always set. Otherwise it has integers in as many lanes. */
struct taint {
    LLVMValueRef bits;
    /* Whether it has a byte for each of the value's. If not, a lane that is not 0 was computed from
     * something unset. */
    bool is_exact;
};

/* Where the taints of what a pointer points to are. */
enum shadow_kind {
    SHADOW_NONE,
    SHADOW_MARK,   /* all of it is unset: see unset_variables.c */
    SHADOW_OWN,    /* local or private memory */
    SHADOW_BUFFER, /* inverted, and shared with other kernels */
};

/* Of one of the program's instructions that has an address. */
struct shadowed_access {
    struct roots roots;
    enum shadow_kind kind;
};

struct tracker {
    struct checker *checker;
    struct kernel *kernel;
    struct ir *ir;
    struct list program; /* the instructions from before the checks */

    /* unset_memory.c */
    struct map accesses;  /* instruction -> struct shadowed_access; of a copy, for its target */
    struct map untracked; /* private variables */
    bool is_local_untracked;
    struct map shadows;  /* pointer -> the same place in the shadow */
    struct list sources; /* the roots that taints name, from 2 on */

    /* unset_values.c */
    struct map taints; /* instruction that may be unset -> struct taint, empty until it is made */
    struct list open_phis;
};

/* unset_memory.c */

void find_shadowed_accesses(struct tracker *tracker);
/* Whether an instruction may read something unset from memory. */
bool reads_taints(const struct tracker *tracker, LLVMValueRef instruction);
/* Of the bytes that a load or an atomic operation finds. The builder ends after it. */
LLVMValueRef load_taints(struct tracker *tracker, LLVMValueRef access);
/* For a store, an exchange or a copy that has a shadow. The builder ends before it. */
void store_taints(struct tracker *tracker, LLVMValueRef access, struct taint taint);
/* The objects that the taints have named so far, as a table of WEFT_TAINT_SOURCES pointers. */
LLVMValueRef list_sources(struct tracker *tracker);

/* unset_values.c */

/* Makes the taints of all values that may be unset. */
void follow_taints(struct tracker *tracker);
struct taint taint_of(struct tracker *tracker, LLVMValueRef value);
/* The type of the exact taint of a value. */
LLVMTypeRef taint_type(const struct ir *ir, LLVMTypeRef type);
/* `type` is a taint's. */
LLVMValueRef exact_bits(struct ir *ir, struct taint taint, LLVMTypeRef type);
LLVMValueRef repeated_byte(struct ir *ir, LLVMTypeRef type, unsigned byte);
/* Bits of another type that are not 0 where some of these are not, and name one of their sources.
 */
LLVMValueRef fit_bits(struct ir *ir, LLVMValueRef bits, LLVMTypeRef type);

static inline bool is_exchange(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) &&
           LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
}
