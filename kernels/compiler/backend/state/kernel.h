/* A kernel on its way through the back end, and the passes that it goes through. */
#pragma once

#include "kernels/compiler/backend/backend.h"
#include "kernels/compiler/backend/target/target.h"
#include "kernels/compiler/ir/arena.h"
#include "kernels/compiler/ir/ir.h"
#include "weft/abi.h"

#include <stdio.h>

/* The parameters of the item function, which is the kernel as one work-item runs it, and of the
 * regions and vector functions made from it. Those get the ids of their first work-item. */
enum parameter {
    PARAMETER_ARGUMENTS,
    PARAMETER_RANGE,
    PARAMETER_CONTEXT,
    PARAMETER_LOCAL_MEMORY,
    PARAMETER_ARENA,       /* the block of private memory that the work-item has a lane of */
    PARAMETER_STATE_IN,    /* what the whole group kept at the last barrier */
    PARAMETER_STATE_OUT,   /* and what it keeps at the next: first of all, that barrier's number */
    PARAMETER_HAS_YIELDED, /* an i1 that a tile sets when it must be called again */
    PARAMETER_RESUME,      /* the last barrier's number, or 0 at the start */
    PARAMETER_BLOCK_WIDTH, /* lanes in a block of private memory; a constant once inlined */
    PARAMETER_LANE,
    PARAMETER_REMAINING, /* work-items from this one to the end of its row */
    PARAMETER_ROUND,     /* 0 unless a tile has yielded in this region */
    PARAMETER_GROUP_ID,
    PARAMETER_LOCAL_SIZE = PARAMETER_GROUP_ID + 3,
    PARAMETER_LOCAL_ID = PARAMETER_LOCAL_SIZE + 3,
    PARAMETER_GLOBAL_ID = PARAMETER_LOCAL_ID + 3,
    PARAMETER_COUNT = PARAMETER_GLOBAL_ID + 3,
};

/* What the names of the functions with these parameters start with. */
#define ITEM_FUNCTION "weft.item"
/* Marks a store that keeps a value across a barrier. */
#define SAVE_METADATA "weft.save"
/* Marks an access to interleaved private memory, where even a lane past the end of a row has room.
 */
#define INTERLEAVED_METADATA "weft.interleaved"
/* And a load that brings it back, in a kernel that is being explained. */
#define RESTORE_METADATA "weft.restore"
/* Carries a variable's address and description to the end, for a debugger. */
#define MARK_FUNCTION "weft.variable"
/* Marks where a sub-group lets the others run. */
#define YIELD_FUNCTION "weft.yield"
/* Starts the names of the functions that repeat a compare-and-swap until it succeeds. */
#define RETRY_FUNCTION "retry"
/* Reports a fault unless its first operand holds: see check.h. */
#define CHECK_FUNCTION "weft.check"

enum { MOST_WIDTH = 64, MOST_PARTS = 16, MOST_ROWS = 8 };
enum { MOST_BOUND_ARGUMENTS = 64 };

/* The work-items that run together: `rows` runs of `columns` consecutive ones along the kernel's
 * lane dimension. Each value takes columns * rows / lanes registers, its parts. */
struct tile {
    unsigned lanes, columns, rows;
    bool stacked; /* rows lie side by side in the next dimension, and not end to end */
};

static inline unsigned tile_width(struct tile tile)
{
    return tile.columns * tile.rows;
}

static inline unsigned tile_parts(struct tile tile)
{
    return tile_width(tile) / tile.lanes;
}

/* The columns and rows of the group that a tile spans. */
static inline struct tile tile_extent(struct tile tile)
{
    return tile.stacked ? tile : (struct tile){tile.lanes, tile_width(tile), 1, false};
}

/* The code from the start or a barrier to the next barriers. */
struct region {
    LLVMValueRef scalar;
    struct flow *source; /* a copy, prepared for widening; NULL if it cannot be widened */
    bool is_uniform;     /* one work-item can run it for all */
    bool yields;         /* see yield.c; its tiles are single sub-groups or work-items */
    struct tile tile;    /* of one lane where the region stays scalar */
    /* Runs a whole tile, or returns false before it has had any effect. May be NULL. */
    LLVMValueRef wide;
    /* Runs one register's worth, under any conditions. NULL where `wide` always does. */
    LLVMValueRef narrow;
    /* Where the cost model is in doubt both kinds of code are made, and the driver times them. */
    enum rival { NO_RIVAL, SCALAR_RIVAL, VECTOR_RIVAL } rival;
    bool is_postponed;    /* its vector code is left to the challenger */
    double cycles;        /* a guess, for one work-item */
    double scalar_cycles; /* and what it was for scalar code */
};

struct kernel {
    struct ir ir;
    struct arena arena;
    const struct backend_request *request;
    const struct target *target;
    char *error;
    FILE *report;
    struct list notes; /* see notes.h */

    LLVMValueRef entry;    /* as the front end made it */
    struct map variables;  /* program-scope variable -> uint64_t *, its offset */
    uint32_t *is_restrict; /* for each argument */
    LLVMValueRef item;     /* see enum parameter */
    LLVMValueRef unsplit; /* a copy of that with its long vectors whole, for scalar code; or NULL */
    LLVMValueRef work_group; /* see weft/abi.h */
    uint64_t argument_bytes;
    uint64_t bound_arguments;  /* see weft_code */
    uint64_t unread_arguments; /* in a streaming launch, the set of buffers that are only written */

    /* With WEFT_VARIANT_LINES: the body until it is inlined, and its description if any. */
    LLVMValueRef source_function;
    LLVMMetadataRef subprogram;
    bool shows_variables; /* see debug_variables.c */

    bool is_reference; /* scalar code that owes nothing to the vectorizer's analyses */
    bool is_huge;      /* gets scalar code, and little inlining */
    bool had_vectors;  /* of OpenCL C's vector types, before they were split */
    bool is_flat;      /* groups are walked as one row, and ids are computed from the place in it */
    bool is_ordered;   /* work-items must run in the order of their linear ids */
    bool uses_sub_groups; /* each part is one sub-group */
    bool may_yield;       /* work-items that wait in a loop let the others run */
    bool yields;          /* some region does */
    bool streams;         /* some stores bypass the caches */
    bool has_open_loops;  /* or printf: its running time is not known */
    bool prints;
    bool is_tunable; /* the driver may time versions of it against each other */

    unsigned barrier_count;
    struct list regions; /* one more than barriers, or a single one that can resume at any */
    unsigned lane_dimension;
    unsigned block_width;          /* work-items in a block of private memory */
    unsigned row_width, row_count; /* the most that a tile spans */
    uint64_t challenger_width;     /* see weft_code */

    uint64_t local_bytes, local_alignment;
    struct list tallies; /* see tallies.c */
    uint64_t tally_bytes;
    uint64_t private_bytes, private_alignment; /* of one work-item */
    uint64_t state_bytes;

    struct list placed_variables; /* this and the rest are for checked code: see check.h */
    bool checks_groups;
    uint64_t shadow_granule;
};

static inline bool kernel_has_flag(const struct kernel *kernel, enum weft_variant_flag flag)
{
    return kernel->request->variant.flags & flag;
}

/* Whether all of a group's work-items need their private memory at once. */
static inline bool kernel_suspends_items(const struct kernel *kernel)
{
    return kernel->barrier_count || kernel->yields;
}

static inline uint64_t kernel_block_bytes(const struct kernel *kernel)
{
    return round_up(kernel->private_bytes, kernel->private_alignment) * kernel->block_width;
}

/* The size of the groups as the loops walk them, or 0 if it is not known. */
unsigned kernel_walk_size(const struct kernel *kernel, unsigned dimension);
LLVMTypeRef kernel_id_type(const struct kernel *kernel);
/* Records the first failure. */
__attribute__((format(printf, 2, 3))) void kernel_fail(struct kernel *kernel, const char *format,
                                                       ...);
/* LLVM's instruction combiner, in a list of passes. */
#define COMBINE "instcombine<no-verify-fixpoint>"
/* And its unroller, for the loops of loop_ask_to_unroll() alone. */
#define UNROLL_AS_ASKED                                                                            \
    "loop-unroll<O1;no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>"
/* Runs LLVM's passes on a function, or on the module if that is NULL. */
void kernel_run(struct kernel *kernel, LLVMValueRef function, const char *passes);
/* A parameter of the function where the builder stands. */
LLVMValueRef kernel_parameter(const struct kernel *kernel, unsigned parameter);
/* `field` is the offset of one of weft_range's arrays. */
LLVMValueRef kernel_range_field(struct kernel *kernel, LLVMValueRef range, size_t field,
                                unsigned dimension);

/* The passes, in the order in which backend.c runs them. Each file says what its pass does. */
void select_entry(struct kernel *kernel);
void link_builtins(struct kernel *kernel);
void find_source_function(struct kernel *kernel);
void mark_variables(struct kernel *kernel);
void remove_poison(struct kernel *kernel);
void make_divisions_safe(struct kernel *kernel);
void lower_variables(struct kernel *kernel);
void make_item_function(struct kernel *kernel);
void inline_functions(struct kernel *kernel);
void add_checks(struct kernel *kernel);
void lower_printf(struct kernel *kernel);
void lower_primitives(struct kernel *kernel);
void bind_arguments(struct kernel *kernel);
void tag_aliases(struct kernel *kernel);
void lower_local_objects(struct kernel *kernel);
void simplify(struct kernel *kernel);
void drop_passing_checks(struct kernel *kernel);
void place_tallies(struct kernel *kernel);
void doubt_alignment(struct kernel *kernel);
void outline_retry_loops(struct kernel *kernel);
void index_private_pointers(struct kernel *kernel);
void repeat_marks(struct kernel *kernel);
void place_private_memory(struct kernel *kernel);
void cut_at_barriers(struct kernel *kernel);
void prepare_regions(struct kernel *kernel);
void plan_regions(struct kernel *kernel);
void widen_regions(struct kernel *kernel);
void lower_natives(struct kernel *kernel);
void lower_checks(struct kernel *kernel);
void make_coroutines(struct kernel *kernel);
void relax_atomics(struct kernel *kernel);
void make_work_group_function(struct kernel *kernel);
void settle_lines(struct kernel *kernel);
void export_code(struct kernel *kernel);
void optimize(struct kernel *kernel);
void legalize(struct kernel *kernel);
void spread_masks(struct kernel *kernel);
void declare_variables(struct kernel *kernel);
void locate_sources(struct kernel *kernel);

/* Parts of passes that others share. */
/* The start of a subprogram. */
LLVMMetadataRef kernel_location(const struct kernel *kernel, LLVMMetadataRef subprogram);
bool uses_sub_groups(LLVMModuleRef module);
/* Makes 0 of the variables that are read before they are set, once they are in registers. */
void zero_unset_values(LLVMValueRef function);
void collect_variables(struct kernel *kernel);
LLVMValueRef make_initializer(struct kernel *kernel);
/* Stands for the address of a local variable or argument until aliases are tagged. */
LLVMValueRef local_object(struct kernel *kernel, LLVMValueRef offset);
void keep_unsplit_copy(struct kernel *kernel);
void split_vectors(struct kernel *kernel);
void expand_memory_intrinsics(struct kernel *kernel);
void expand_memory_intrinsic(struct kernel *kernel, LLVMValueRef call);
void note_checked_variable(struct kernel *kernel, LLVMValueRef global, uint64_t offset);
/* Ends a region of checked code. It leaves for `done`, unless that is NULL, if the group must stop.
 */
void synchronize_checks(struct kernel *kernel, const LLVMValueRef *parameters,
                        LLVMBasicBlockRef done);
/* Before and after a range of groups. */
void clear_tallies(struct kernel *kernel, const LLVMValueRef *parameters);
void hand_in_tallies(struct kernel *kernel, const LLVMValueRef *parameters);
/* Reserves private memory for one value, and returns its offset. */
uint64_t private_reserve(struct kernel *kernel, uint64_t bytes, uint64_t alignment);
/* The work-item's copy of such a value. */
LLVMValueRef private_address(struct kernel *kernel, uint64_t offset, uint64_t bytes);
void split_inductions(struct kernel *kernel, LLVMValueRef function, bool only_around_barriers);
/* Makes the regions, from an item function that can resume at each barrier. */
void make_regions(struct kernel *kernel);
void narrow_addresses(struct kernel *kernel, LLVMValueRef function);
/* The flow has been analysed. */
void add_prefetches(struct kernel *kernel, const struct flow *flow);
/* These return whether they changed the function. */
bool mark_array_loops(struct kernel *kernel);
bool mark_short_searches(struct kernel *kernel);
bool merge_into_words(struct kernel *kernel, struct flow *flow);
bool find_dot_products(struct kernel *kernel, struct flow *flow);
bool unroll_walks(struct kernel *kernel, struct flow *flow);
bool split_crowded_loops(struct kernel *kernel, LLVMValueRef function);
/* The reads that can see what another work-item does meanwhile. */
struct list synchronizing_reads(struct kernel *kernel, LLVMValueRef function);
struct list waiting_loops(struct kernel *kernel, const struct flow *flow);
/* Makes the loops that may wait yield, and returns whether there are any. */
bool mark_yields(struct kernel *kernel, LLVMValueRef function);
/* Gives control flow the form that flow.h needs. */
void normalize_flow(struct kernel *kernel, LLVMValueRef function);
