#include "traps.h"

#include "host_language.h"

/* All kernels have the same parameters. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include "kernels/traps.cl"

#define LAUNCH(name, arguments, ...)                                                               \
    {                                                                                              \
        #name, name, arguments,                                                                    \
        {                                                                                          \
            .global_size = __VA_ARGS__                                                             \
        }                                                                                          \
    }
#define GROUPS(...) .local_size = {__VA_ARGS__}
#define FROM(...) .offset = {__VA_ARGS__}

const struct trap traps[] = {
    LAUNCH(overflow_in_idle_lanes, SMALL, {200}),
    LAUNCH(uniform_work_with_no_lane_on, SMALL, {200}),
    LAUNCH(rows_with_no_lane_on, SMALL, {8, 16}, GROUPS(8, 16)),
    LAUNCH(bits_selected_under_a_mask, SMALL, {128}),
    LAUNCH(division_by_a_shared_divisor, SMALL, {1024}),
    LAUNCH(division_of_longs, SMALL, {1024}),
    LAUNCH(division_never_faults, SMALL, {100}),
    LAUNCH(loads_in_arms_not_taken, SMALL | LARGE, {1024}),
    LAUNCH(guards_that_subtract_the_id, SMALL, {96}, GROUPS(32)),
    LAUNCH(equal_stores_to_one_place, SMALL, {200}),
    LAUNCH(returns_from_anywhere, SMALL, {1009}, FROM(15)),
    LAUNCH(bounds_tested_together, SMALL, {128, 6}),
    LAUNCH(clamp_after_stores, SMALL | LARGE, {256}),
    LAUNCH(sine_of_tiny_and_huge, SMALL, {70}),

    LAUNCH(strided_loads_at_the_end, SMALL, {128}),
    LAUNCH(strided_loads_at_the_end, SMALL, {77}),
    LAUNCH(misaligned_vectors, SMALL, {1023}),
    LAUNCH(gathers_of_the_last_bytes, SMALL, {100}),
    LAUNCH(stores_leave_gaps, SMALL, {101}),
    LAUNCH(records_updated_in_place, SMALL, {128}),
    LAUNCH(records_under_a_mask, SMALL, {341}),
    LAUNCH(records_of_bytes, SMALL, {128}),
    LAUNCH(components_treated_alike, SMALL | LARGE, {120}),
    LAUNCH(components_treated_almost_alike, SMALL, {120}),
    LAUNCH(record_stored_after_a_ragged_loop, SMALL, {90}),
    LAUNCH(odd_records_treated_alike, SMALL, {96}),
    LAUNCH(components_divided_under_a_mask, SMALL, {256}),
    LAUNCH(vectors_of_three, SMALL | LARGE, {128}),
    LAUNCH(vectors_of_three, SMALL | LARGE, {99}),
    LAUNCH(index_before_the_start, SMALL | LARGE, {256}),
    LAUNCH(indices_that_wrap, SMALL | LARGE, {300}),
    LAUNCH(indices_made_of_bits, SMALL, {250}),
    LAUNCH(quotients_and_remainders, SMALL, {300}),
    LAUNCH(clamp_after_an_effect, SMALL | LARGE, {300}),
    LAUNCH(gathers_past_2_gib, LARGE, {100}),
    LAUNCH(huge_ids, SMALL, {200}, FROM((1ULL << 31) - 70)),
    LAUNCH(huge_ids, SMALL, {200}, FROM((1ULL << 32) - 70)),
    LAUNCH(ids_in_three_dimensions, SMALL, {6, 10, 4}, GROUPS(3, 5, 2), FROM(9, 700, 2)),
    LAUNCH(ids_in_three_dimensions, SMALL, {21, 11, 3}, GROUPS(16, 4, 2), FROM(1, 2, 3)),
    LAUNCH(pointers_of_two_shapes_compared, SMALL | LARGE, {200}),
    LAUNCH(arguments_that_alias, SMALL | ALIASED, {256}),

    LAUNCH(dot_products_of_all_signs, SMALL, {250}),
    LAUNCH(neighbouring_dot_products_of_two_signs, SMALL, {256}),
    LAUNCH(sums_that_are_nearly_dot_products, SMALL, {250}),
    LAUNCH(tables_that_end_inside_a_register, SMALL, {320}, GROUPS(40)),
    LAUNCH(tables_of_bytes_that_change, SMALL, {300}, GROUPS(100)),
    LAUNCH(pointers_that_walk_buffers, SMALL | LARGE, {300}),
    LAUNCH(pointers_far_past_their_buffer, SMALL, {300}),
    LAUNCH(native_roots_of_tiny_numbers, SMALL, {100}),

    LAUNCH(uniform_until_the_exit, SMALL, {100}),
    LAUNCH(exits_from_several_levels, SMALL, {300}),
    LAUNCH(switch_in_a_loop_with_two_entries, SMALL, {300}),
    LAUNCH(walks_along_rows, SMALL, {48}),
    LAUNCH(steps_of_the_whole_range, SMALL, {100}),
    LAUNCH(wide_counters_leave_apart, SMALL, {200}),
    LAUNCH(rounds_that_differ_in_one_tile, SMALL | LARGE, {192}),
    LAUNCH(rounds_that_read_earlier_stores, SMALL, {64}),
    LAUNCH(rounds_of_a_lone_work_item, SMALL | LARGE | ALIASED, {1}, GROUPS(1)),
    LAUNCH(rounds_of_a_lone_work_item, SMALL, {4}, GROUPS(1)),
    LAUNCH(many_groups_of_one, SMALL, {100, 10}, GROUPS(1, 1), FROM(5, 9)),
    LAUNCH(lone_work_item_skips_its_loop, SMALL, {2}, GROUPS(1)),
    LAUNCH(count_sets_length_and_step_of_later_loops, SMALL, {1}, GROUPS(1)),
    LAUNCH(update_between_two_equal_tests, SMALL, {1}, GROUPS(1)),
    LAUNCH(few_neighbours_and_steps_of_the_ids, SMALL | LARGE, {256}, GROUPS(64)),
    LAUNCH(const_function_that_is_never_reached, SMALL, {256}, GROUPS(64)),
    LAUNCH(more_sums_than_registers, SMALL, {70}),
    LAUNCH(endless_loop_that_nobody_enters, SMALL, {80}, GROUPS(40)),
    LAUNCH(many_branches_and_barriers, SMALL, {16}, GROUPS(8)),

    LAUNCH(barrier_that_only_looks_divergent, SMALL, {160}, GROUPS(40)),
    LAUNCH(return_before_a_barrier, SMALL, {80}, GROUPS(40)),
    LAUNCH(loads_are_not_repeated_after_a_barrier, SMALL, {128}, GROUPS(64)),
    LAUNCH(loop_goes_on_after_its_last_barrier, SMALL, {64}, GROUPS(32)),
    LAUNCH(barriers_under_nested_conditions, SMALL, {96}, GROUPS(32)),
    LAUNCH(groups_of_any_size, SMALL, {5}, GROUPS(1)),
    LAUNCH(groups_of_any_size, SMALL, {9}, GROUPS(3)),
    LAUNCH(groups_of_any_size, SMALL, {99}, GROUPS(33)),
    LAUNCH(groups_of_any_size, SMALL, {300}, GROUPS(127)),
    LAUNCH(groups_of_any_size, SMALL, {20}, GROUPS(7)),
    LAUNCH(phases_of_different_shapes, SMALL, {16, 16}, GROUPS(8, 8)),
    LAUNCH(search_between_barriers, SMALL, {64}, GROUPS(32)),
    LAUNCH(search_around_a_loop_of_barriers, SMALL, {64}, GROUPS(32)),
    LAUNCH(same_test_on_both_sides_of_a_barrier, SMALL, {64}, GROUPS(32)),
    LAUNCH(neighbouring_local_variables, SMALL, {64}, GROUPS(32)),
    LAUNCH(restrict_across_a_barrier, SMALL, {64}, GROUPS(32)),

    LAUNCH(pointers_chosen_by_each_item, SMALL, {88}, GROUPS(44)),
    LAUNCH(union_of_several_sizes, SMALL, {100}),
    LAUNCH(private_counts_before_a_clamp, SMALL, {200}),
    LAUNCH(private_count_through_a_stored_pointer, SMALL, {256}, GROUPS(128)),
    LAUNCH(pointers_that_walk_private_arrays, SMALL, {200}),
    LAUNCH(volatile_variables, SMALL, {128}, GROUPS(64)),
    LAUNCH(large_arrays_across_a_barrier, SMALL, {1024}, GROUPS(1024)),

    LAUNCH(atomics_happen_for_each_item, SMALL, {150}, GROUPS(50)),
    LAUNCH(lock_released_inside_its_loop, SMALL, {64}, GROUPS(32)),
    LAUNCH(value_read_under_a_lock, SMALL, {64}, GROUPS(32)),
    LAUNCH(sub_groups_that_are_not_full, SMALL, {13, 7}, GROUPS(5, 6)),
    LAUNCH(sub_groups_that_are_not_full, SMALL, {86}, GROUPS(43)),
    LAUNCH(same_test_on_both_sides_of_a_sum, SMALL, {32}, GROUPS(16)),
};

const size_t trap_count = sizeof traps / sizeof *traps;
const size_t trap_far_word = FAR_WORD;
