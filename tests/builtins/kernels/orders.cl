/* C11 atomics and fences with every order and scope, as constants and as variables. */
#include "check.h"

#define A JOIN(atomic_, T)

/* `load` and `store` are the strongest orders of those kinds within `order`. */
#define TRY(order, load, store, scope)                                                             \
    atomic_store_explicit(mine, ME, store, scope);                                                 \
    atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);                                    \
    CHECK(atomic_exchange_explicit(mine, 12, order, scope) == ME);                                 \
    CHECK(atomic_fetch_or_explicit(mine, 6, order, scope) == 12);                                  \
    expected = ME % 2 ? 14 : 0;                                                                    \
    CHECK(atomic_compare_exchange_strong_explicit(mine, &expected, 5, order, load, scope) ==       \
          ME % 2);                                                                                 \
    CHECK(expected == 14 && atomic_load_explicit(mine, load, scope) == (ME % 2 ? 5 : 14));         \
    atomic_fetch_add_explicit(&count, 1, order, scope)

#define LOAD_ORDER(order)                                                                          \
    (order == memory_order_release ? memory_order_relaxed                                          \
                                   : order == memory_order_acq_rel ? memory_order_acquire : order)
#define STORE_ORDER(order)                                                                         \
    (order == memory_order_acquire ? memory_order_relaxed                                          \
                                   : order == memory_order_acq_rel ? memory_order_release : order)
#define TRY_ORDER(order, scope) TRY(order, LOAD_ORDER(order), STORE_ORDER(order), scope)

constant memory_order orders[] = {memory_order_relaxed, memory_order_acquire, memory_order_release,
                                  memory_order_acq_rel, memory_order_seq_cst};
constant memory_scope scopes[] = {memory_scope_work_group, memory_scope_device,
                                  memory_scope_all_svm_devices};

TEST(every_order_and_scope_gives_the_same_values)
{
    local A count;
    global A *mine = (global A *)scratch + GROUP * ITEMS + ME;
    T expected;
    if (ME == 0)
        atomic_init(&count, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    TRY_ORDER(memory_order_relaxed, memory_scope_device);
    TRY_ORDER(memory_order_acquire, memory_scope_work_group);
    TRY_ORDER(memory_order_release, memory_scope_all_svm_devices);
    TRY_ORDER(memory_order_acq_rel, memory_scope_device);
    TRY_ORDER(memory_order_seq_cst, memory_scope_all_devices);
    for (uint i = ME; i < ME + 15; i++) {
        TRY_ORDER(orders[i % 5], scopes[i % 3]);
    }
    atomic_fetch_xor_explicit(mine, 1, memory_order_acq_rel, memory_scope_sub_group);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(atomic_load(&count) == 20 * ITEMS && atomic_load(mine) == (ME % 2 ? 4 : 15));
}

/* Each sub-group waits for the next one, which has not started when they run in order. */
TEST(sub_groups_make_progress_on_their_own)
{
    local A turn;
    if (ME == 0)
        atomic_init(&turn, get_num_sub_groups() - 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    while (atomic_load_explicit(&turn, memory_order_acquire) != get_sub_group_id())
        continue;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    if (sub_group_elect())
        atomic_fetch_sub_explicit(&turn, 1, memory_order_release);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(atomic_load(&turn) == (T)-1);
}

/* No operation here combines a sub-group's lanes. */
TEST(sub_groups_that_only_know_their_place_make_progress)
{
    global A *flag = (global A *)scratch + GROUP;
    if (get_sub_group_id() == get_num_sub_groups() - 1)
        atomic_store(flag, 1);
    while (!atomic_load(flag))
        continue;
    CHECK(atomic_load(flag) == 1);
}

TEST(work_items_that_know_their_sub_group_may_each_take_a_lock)
{
    volatile global T *lock = scratch + 2 * GROUP;
    while (atomic_xchg(lock, 1))
        continue;
    lock[1] += get_sub_group_id() < get_num_sub_groups();
    atomic_xchg(lock, 0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK(lock[1] == ITEMS);
}

/* The first sub-group is still taking work when the others are done. */
TEST(collectives_follow_a_loop_that_sub_groups_leave_in_any_order)
{
    global A *next = (global A *)scratch + GROUP;
    while (atomic_fetch_add(next, 1) < ITEMS + 3)
        continue;
    CHECK(sub_group_all(1));
    CHECK(work_group_scan_exclusive_add(1U) == ME);
    while (atomic_fetch_add(next, 1) < 3 * ITEMS + 6)
        continue;
    CHECK(work_group_reduce_add(1U) == ITEMS);
}

T set_bits(volatile global T *word, T bits)
{
    T expected, seen = *word;
    do {
        expected = seen;
        seen = atomic_cmpxchg(word, expected, expected | bits);
    } while (seen != expected);
    return seen;
}

/* The loop in set_bits() never waits for another work-item, but the one around it does. */
TEST(locks_may_be_made_of_retry_loops)
{
    volatile global T *lock = scratch + 2 * GROUP;
    while (set_bits(lock, 1) & 1)
        continue;
    lock[1]++;
    atomic_and(lock, ~1U);
    barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK(lock[1] == ITEMS);
}

/* The wait's condition passes through an array that stays in memory. */
TEST(locks_may_keep_their_state_in_arrays)
{
    volatile global T *lock = scratch + 2 * GROUP;
    T seen[40];
    uint slot = scratch[100 + ME];
    do
        seen[slot] = atomic_xchg(lock, 1);
    while (seen[scratch[300 + ME]]);
    lock[1]++;
    atomic_xchg(lock, 0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK(lock[1] == ITEMS);
}
