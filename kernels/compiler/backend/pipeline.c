/* The back end's pipeline, top to bottom. contracts.h says what each stage leaves. */
#include "kernels/compiler/backend/pipeline.h"

#include "kernels/compiler/backend/check/passes.h"
#include "kernels/compiler/backend/contracts.h"
#include "kernels/compiler/backend/debug/passes.h"
#include "kernels/compiler/backend/emit/passes.h"
#include "kernels/compiler/backend/explain/report.h"
#include "kernels/compiler/backend/lower/passes.h"
#include "kernels/compiler/backend/plan/passes.h"
#include "kernels/compiler/backend/prepare/passes.h"
#include "kernels/compiler/backend/regions/passes.h"
#include "kernels/compiler/backend/simplify/passes.h"
#include "kernels/compiler/backend/widen/passes.h"

#define PASS(name, flags) {#name, flags, .run = (name)}
#define INSTRUCTION_PASS(name, flags) {#name, flags, .run_on_instruction = (name)}
#define REGION_PASS(name, flags) {#name, flags, .run_on_region = (name)}
#define SOURCE_PASS(name, flags) {#name, flags, .run_on_source = (name)}
#define OPTIMIZATION (OPTIONAL | FOR_SPEED | OR_LANES)

static const struct pass lower[] = {
    PASS(select_entry, 0),
    PASS(link_builtins, 0),
    PASS(find_source_function, FOR_LINES),
    PASS(mark_variables, FOR_LINES),
    PASS(remove_poison, 0),
    INSTRUCTION_PASS(make_divisions_safe, 0),
    PASS(lower_variables, 0),
    PASS(make_item_function, 0),
    INSTRUCTION_PASS(fold_queries, 0),
    INSTRUCTION_PASS(lower_multiply_adds, 0),
    PASS(mark_unset_variables, FOR_CHECKS),
    PASS(promote_variables, 0),
    PASS(inline_functions, 0),
    PASS(check_constant_overruns, FOR_CHECKS),
    PASS(expand_checked_copies, FOR_CHECKS),
    PASS(mark_lockstep, OPTIONAL),
    PASS(add_checks, FOR_CHECKS),
    INSTRUCTION_PASS(lower_printf, 0),
    INSTRUCTION_PASS(lower_primitives, 0),
    PASS(relax_volatile, OPTIONAL | FOR_SPEED),
    PASS(promote_inlined_variables, 0),
    PASS(choose_quick_code, OPTIONAL | FOR_VECTORS),
    PASS(flatten_group, 0),
    INSTRUCTION_PASS(fold_image_formats, OPTIONAL),
    PASS(specialize_arguments, OPTIONAL | FOR_VECTORS),
    PASS(memoize_invariants, OPTIONAL | FOR_VECTORS),
    PASS(inline_math, 0),
    PASS(tag_aliases, OPTIONAL),
    INSTRUCTION_PASS(lower_local_objects, 0),
    {0},
};

static const struct pass simplify[] = {
    PASS(spare_tiny_groups, OPTIONAL | FOR_VECTORS),
    PASS(fold_constant_branches, OPTIONAL | FOR_VECTORS),
    PASS(keep_packed_copy, OPTIONAL | FOR_VECTORS),
    PASS(scalarize_vectors, FOR_VECTORS),
    PASS(combine_instructions, FOR_SPEED | OR_LANES),
    PASS(optimize_loops, OPTIMIZATION),
    PASS(unroll_past_checks, OPTIONAL | FOR_CHECKS | FOR_SPEED),
    PASS(hoist_past_rare_branches, OPTIMIZATION),
    PASS(unroll_array_loops, OPTIONAL | FOR_VECTORS),
    PASS(normalize_recurrences, OPTIMIZATION),
    PASS(spread_rounds, OPTIONAL | FOR_SPEED),
    PASS(split_items, OPTIONAL | FOR_VECTORS | FOR_SPEED),
    PASS(drop_hints, FOR_VECTORS),
    PASS(expand_memory_intrinsics, OPTIONAL | FOR_VECTORS),
    PASS(scalarize_vectors, FOR_VECTORS),
    PASS(drop_passing_checks, OPTIONAL | FOR_CHECKS),
    PASS(privatize_counters, OPTIONAL | FOR_VECTORS),
    INSTRUCTION_PASS(doubt_alignment, 0),
    PASS(outline_cas_loops, OPTIONAL | FOR_VECTORS),
    {0},
};

static const struct pass regions[] = {
    PASS(repeat_marks, FOR_LINES),
    PASS(interleave_private_arrays, OPTIONAL | FOR_VECTORS),
    PASS(place_private_memory, 0),
    PASS(split_barrier_inductions, OPTIONAL | FOR_VECTORS),
    PASS(prefetch_across_barriers, OPTIONAL | FOR_VECTORS),
    PASS(close_barrier_loops, OPTIONAL | FOR_VECTORS),
    PASS(cut_at_barriers, 0),
    PASS(make_regions, 0),
    REGION_PASS(mark_yields, 0),
    {0},
};

static const struct pass prepare[] = {
    REGION_PASS(copy_regions, 0),
    SOURCE_PASS(restore_quotients, OPTIONAL),
    SOURCE_PASS(split_inductions, OPTIONAL | FOR_LOOPS),
    SOURCE_PASS(narrow_addresses, OPTIONAL | AFTER_A_CHANGE),
    REGION_PASS(estimate_scalar_code, 0),
    PASS(choose_packed_copy, 0),
    SOURCE_PASS(add_prefetches, OPTIONAL | FOR_LOOPS | ONLY_HINTS),
    SOURCE_PASS(prefetch_streams, OPTIONAL | ONLY_HINTS),
    SOURCE_PASS(unroll_row_scans, OPTIONAL | FOR_LOOPS),
    SOURCE_PASS(split_crowded_loops, OPTIONAL | FOR_LOOPS),
    SOURCE_PASS(narrow_addresses, OPTIONAL | AFTER_A_CHANGE),
    SOURCE_PASS(merge_subwords, OPTIONAL),
    SOURCE_PASS(narrow_addresses, OPTIONAL | AFTER_A_CHANGE),
    SOURCE_PASS(find_dot_products, OPTIONAL),
    SOURCE_PASS(narrow_addresses, OPTIONAL | AFTER_A_CHANGE),
    SOURCE_PASS(guard_trip_counts, OPTIONAL | FOR_LOOPS),
    {0},
};

static const struct pass plan[] = {
    PASS(let_parts_join, OPTIONAL),
    PASS(plan_regions, 0),
    {0},
};

static const struct pass widen[] = {
    PASS(widen_regions, 0),
    INSTRUCTION_PASS(lower_natives, 0),
    PASS(lower_checks, FOR_CHECKS),
    REGION_PASS(make_coroutines, 0),
    {0},
};

static const struct pass assemble[] = {
    INSTRUCTION_PASS(make_local_atomics_plain, OPTIONAL),
    PASS(read_before_atomic_updates, OPTIONAL),
    INSTRUCTION_PASS(acquire_atomic_results, 0),
    PASS(make_work_group_function, 0),
    PASS(settle_lines, FOR_LINES),
    PASS(export_code, 0),
    {0},
};

static const struct pass finish[] = {
    REGION_PASS(optimize_scalar_loops, OPTIONAL | FOR_SPEED),
    REGION_PASS(repack_vectors, OPTIONAL | FOR_SPEED),
    PASS(inline_regions, 0),
    INSTRUCTION_PASS(hide_pointer_vectors, 0),
    PASS(optimize_work_group, OPTIONAL | FOR_SPEED),
    INSTRUCTION_PASS(limit_alignment, 0),
    PASS(fix_vector_length, 0),
    INSTRUCTION_PASS(clear_around_halves, OPTIONAL),
    INSTRUCTION_PASS(pair_lane_moves, OPTIONAL),
    INSTRUCTION_PASS(split_shuffles, OPTIONAL),
    PASS(cut_long_blocks, OPTIONAL),
    PASS(spread_masks, OPTIONAL),
    PASS(declare_variables, FOR_LINES),
    PASS(locate_sources, FOR_LINES),
    PASS(report_code, 0),
    {0},
};

const struct stage stages[] = {
    {"lower", lower, check_lowered},
    {"simplify", simplify, check_simplified},
    {"regions", regions, check_regions},
    {"prepare", prepare, check_prepared},
    {"plan", plan, check_planned},
    {"widen", widen, check_widened},
    {"assemble", assemble, check_assembled},
    {"finish", finish, check_finished},
    {0},
};
