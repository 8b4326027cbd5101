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
