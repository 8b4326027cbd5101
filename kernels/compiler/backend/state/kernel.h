/* A kernel on its way through the back end. */
#pragma once

#include "kernels/compiler/backend/state/facts.h"
#include "kernels/compiler/backend/state/item.h"
#include "kernels/compiler/backend/state/memory_layout.h"
#include "kernels/compiler/backend/state/plan.h"
#include "kernels/compiler/backend/state/request.h"
#include "kernels/compiler/backend/target/target.h"
#include "kernels/compiler/ir/evolution.h"
#include "kernels/compiler/ir/intrinsics.h"
#include "weft/abi.h"

#include <stdio.h>

struct kernel {
    struct ir ir;
    struct arena arena;
    const struct backend_request *request;
    const struct target *target;
    struct facts facts;
    struct memory_layout memory;
    struct plan plan;

    /* The function that stands for the kernel in each stage. */
    LLVMValueRef entry;          /* as the front end made it */
    LLVMValueRef item;           /* see item.h */
    LLVMValueRef packed;         /* a copy of that with its long vectors whole, or NULL */
    LLVMValueRef work_group;     /* see weft/abi.h */
    LLVMValueRef barrier_places; /* with `checks_groups`: a table for weft_check's `synchronize` */
    /* With WEFT_VARIANT_LINES: the body until it is inlined, and its description if any. */
    LLVMValueRef source_function;
    LLVMMetadataRef subprogram;

    /* For the one function that passes are asking about: see kernel_evolution(). */
    struct evolution *evolution;
    LLVMValueRef evolved;

    char *error;
    FILE *report;
    struct list notes; /* see explain/notes.h */
};

static inline bool kernel_has_flag(const struct kernel *kernel, enum weft_variant_flag flag)
{
    return kernel->request->variant.flags & flag;
}

/* Whether all of a group's work-items need their private memory at once. */
static inline bool kernel_suspends_items(const struct kernel *kernel)
{
    return kernel->facts.barrier_count || kernel->facts.yields;
}

static inline uint64_t kernel_block_bytes(const struct kernel *kernel)
{
    return round_up(kernel->memory.private_bytes, kernel->memory.private_alignment) *
           kernel->plan.block_width;
}

/* Whether results depend on work-items running in vectors. */
static inline bool kernel_needs_lanes(const struct kernel *kernel)
{
    return kernel->facts.uses_sub_groups || kernel->facts.needs_lockstep;
}

/* Whether other plans give the same bits too, as long as the arithmetic is exact. */
static inline bool kernel_may_have_versions(const struct kernel *kernel)
{
    return !kernel_has_flag(kernel, WEFT_VARIANT_CHECKED | WEFT_VARIANT_DEBUG) &&
           !kernel->facts.is_ordered && !kernel->facts.calls_driver &&
           !kernel->request->variant.width;
}

/* Whether the group is one work-item, and its lanes are the rounds of its loops. */
static inline bool kernel_spreads_rounds(const struct kernel *kernel)
{
    return kernel->facts.round_lanes && kernel->facts.needs_lockstep;
}

/* Whether a global id follows the local one, or else is that of the group's first work-item. */
static inline bool kernel_counts_global_id(const struct kernel *kernel, unsigned dimension)
{
    return !kernel->facts.is_flat && (dimension || !kernel->facts.round_lanes);
}

/* 0 if that is not known. */
static inline unsigned kernel_group_items(const struct kernel *kernel)
{
    const uint32_t *size = kernel->request->variant.local_size;
    return size[0] * size[1] * size[2];
}

/* The rounds of the item loop in a dimension, or 0 if that is not known. */
unsigned kernel_item_count(const struct kernel *kernel, unsigned dimension);
/* Tells LLVM the ranges of the item function's ids, which follow from those counts. */
void kernel_bound_ids(struct kernel *kernel);
LLVMTypeRef kernel_id_type(const struct kernel *kernel);
/* Records the first failure. */
__attribute__((format(printf, 2, 3))) void kernel_fail(struct kernel *kernel, const char *format,
                                                       ...);
/* LLVM's instruction combiner, in a list of passes. */
#define COMBINE "instcombine<no-verify-fixpoint>"
/* LLVM's unroller, for the loops of evolution_ask_to_unroll() alone. */
#define UNROLL_AS_ASKED                                                                            \
    "loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>"
/* Runs LLVM's passes on a function, or on the module if that is NULL. Returns whether they changed
 * it. */
bool kernel_run(struct kernel *kernel, LLVMValueRef function, const char *passes);
/* A parameter of the function where the builder stands. */
LLVMValueRef kernel_parameter(const struct kernel *kernel, unsigned parameter);
LLVMValueRef kernel_local_size(const struct kernel *kernel, unsigned dimension);
LLVMValueRef kernel_context_field(struct kernel *kernel, LLVMTypeRef type, size_t offset);
/* `field` is the offset of one of weft_range's arrays. */
LLVMValueRef kernel_range_field(struct kernel *kernel, LLVMValueRef range, size_t field,
                                unsigned dimension);
/* Gives the module the target's triple and data layout. */
void kernel_retarget(struct kernel *kernel);
/* Valid until LLVM's passes run, a flow is built or this is called for another function. */
struct evolution *kernel_evolution(struct kernel *kernel, LLVMValueRef function);
void kernel_forget_evolution(struct kernel *kernel);

/* A set of enum weft_choice. */
static inline unsigned kernel_choices(const struct kernel *kernel)
{
    return kernel->request->variant.choices | kernel->request->passes.choices;
}

/* Whether the code for a tile may bail out to a masked body. */
static inline bool kernel_speculates(const struct kernel *kernel, const struct region *region,
                                     struct tile tile)
{
    return tile_parts(tile) > 1 && !region->is_in_lockstep &&
           !(kernel_choices(kernel) & WEFT_CHOICE_CAUTIOUS);
}
