/* The widener writes a function that does for a tile what a region does for one work-item. */
#pragma once

#include "kernels/compiler/backend/analysis/forms.h"
#include "kernels/compiler/backend/analysis/packs.h"

/* A vector for each part of the tile, row by row. Masks have this form too. */
struct lanes {
    LLVMValueRef part[MOST_PARTS];
};

/* A strided value has its bases, and a varying one its lanes. A guarded one has both, and whichever
 * turns out to be unused is deleted later. */
struct widened {
    LLVMValueRef base[MOST_ROWS];
    LLVMValueRef guard; /* NULL stands for true */
    struct lanes lanes;
};

struct widener {
    struct kernel *kernel;
    struct ir *ir;
    const struct shapes *shapes;
    struct tile tile;
    unsigned parts, row_parts;
    struct map values, accesses, outside_operands;
    const struct node *node; /* that is being widened */
    struct lanes mask; /* the active lanes. There is one, unless the block is cheap and harmless. */
    bool is_fallback;  /* this is a masked body behind a fast one */
    bool is_streaming; /* stores bypass the caches */
    LLVMBasicBlockRef bail_out;
    struct list scratch; /* stack arrays with room for one value in every lane */
    unsigned scratch_taken;
};

/* values.c */

LLVMTypeRef widened_type(const struct widener *widener, LLVMTypeRef type);
struct widened *widened_of(struct widener *widener, LLVMValueRef value);
LLVMValueRef base_of(struct widener *widener, LLVMValueRef value, unsigned row);
LLVMValueRef guard_of(struct widener *widener, LLVMValueRef value);
struct lanes lanes_of(struct widener *widener, LLVMValueRef value);
/* The same for an operand, as its user needs it. */
struct lanes lanes_of_use(struct widener *widener, LLVMUseRef use);
/* What the lanes of a strided value are if its guard holds. */
struct lanes strided_lanes(struct widener *widener, LLVMValueRef value);
/* first, first + step, ... in one part. */
LLVMValueRef ramp(const struct widener *widener, LLVMTypeRef type, int64_t first, int64_t step);
void bail_out_unless(struct widener *widener, LLVMValueRef condition);
void widen_instruction(struct widener *widener, LLVMValueRef instruction);

/* strides.c */

void widen_strided(struct widener *widener, LLVMValueRef instruction);
void widen_trip_guard(struct widener *widener, LLVMValueRef guard);
/* Whether a guarded address is strided in all active lanes. NULL if it has no guard. */
LLVMValueRef address_guard(struct widener *widener, LLVMValueRef pointer);

/* masks.c */

struct lanes mask_constant(const struct widener *widener, bool on);
bool mask_is_full(const struct lanes *mask);
/* The active lanes in which `condition` is `wanted`. It may be poison in the others. */
struct lanes mask_where(struct widener *widener, const struct lanes *condition, bool wanted);
LLVMValueRef mask_any(struct widener *widener, const struct lanes *mask);
LLVMValueRef mask_any_in_row(struct widener *widener, const struct lanes *mask, unsigned row);
LLVMValueRef mask_all(struct widener *widener, const struct lanes *mask);
LLVMValueRef mask_part_bits(struct widener *widener, LLVMValueRef part, LLVMTypeRef type);
/* An integer with a bit for each lane of the tile. */
LLVMValueRef mask_bits(struct widener *widener, const struct lanes *mask);
/* The number of the first or last lane that is on in such bits, as an i64. */
LLVMValueRef end_lane(struct ir *ir, LLVMValueRef bits, bool is_last);
LLVMValueRef mask_blend(struct widener *widener, LLVMValueRef part, LLVMValueRef on,
                        LLVMValueRef off);

/* joins.c */

/* How many parts of a value of this type share a register. */
unsigned joined_parts(const struct widener *widener, LLVMTypeRef type);
/* One vector for each `count` parts. A scalar stays as it is. */
struct lanes join_parts(struct widener *widener, const struct lanes *lanes, unsigned count);
struct lanes split_parts(struct widener *widener, const struct lanes *joined, unsigned count);
/* For element-wise work on such vectors. Its mask is not joined. */
struct widener joined_widener(const struct widener *widener, unsigned count);

/* by_lane.c */

/* Repeats an instruction for each active lane in turn. */
void widen_by_lane(struct widener *widener, LLVMValueRef instruction);
LLVMValueRef last_active_lane(struct widener *widener, LLVMValueRef value);

/* checks.c */

void widen_check(struct widener *widener, LLVMValueRef call);
void widen_lanes_may_meet(struct widener *widener, LLVMValueRef call);

/* memory.c */

void widen_access(struct widener *widener, LLVMValueRef instruction);
void widen_prefetch(struct widener *widener, LLVMValueRef call);
LLVMValueRef store_vector(struct widener *widener, const struct access *access, LLVMValueRef value,
                          LLVMValueRef address);

/* gathers.c */

/* What tells the lanes of a pointer apart: its narrow offset, or else all of it. */
LLVMValueRef varying_part(const struct widener *widener, LLVMValueRef pointer);
/* The pointer, given a value of that part. */
LLVMValueRef with_varying_part(struct widener *widener, LLVMValueRef pointer, LLVMValueRef part);
LLVMValueRef lane_address(struct widener *widener, LLVMValueRef pointer, unsigned lane);
/* A masked load or store of one part, or a gather or scatter. `value` is NULL for a load. */
LLVMValueRef move_masked(struct widener *widener, const struct access *access, LLVMTypeRef type,
                         LLVMValueRef address, LLVMValueRef value, LLVMValueRef mask);
/* What a load finds at `offsets`, given the aligned words that they lie in. */
LLVMValueRef element_of_words(struct widener *widener, const struct access *access,
                              LLVMValueRef words, LLVMValueRef offsets);
/* With every lane on. */
void load_fixed_pattern(struct widener *widener, const struct access *access, struct lanes *values);
/* Gathers or scatters one field. */
void move_scattered(struct widener *widener, const struct access *access, unsigned field,
                    struct lanes *values);

/* access_groups.c */

/* Turns the lanes of each field into those of a pack's members, or back. */
void repack(struct widener *widener, struct lanes *values, unsigned length, bool packs);
/* Loads or stores structures with every lane on. `values` holds the lanes of each field. */
void move_access_group(struct widener *widener, const struct access *access, struct lanes *values);
/* The same for interleaved structures under any mask, where the CPU has mask registers. */
void move_access_group_masked(struct widener *widener, const struct access *access,
                              struct lanes *values);
/* And under any mask, from anywhere. */
void move_access_group_by_lane(struct widener *widener, const struct access *access,
                               struct lanes *values);

/* tables.c */

void look_up(struct widener *widener, const struct access *access);

/* collectives.c */

void widen_combined_atomic(struct widener *widener, LLVMValueRef instruction);
void widen_sub_group_operation(struct widener *widener, LLVMValueRef instruction);
