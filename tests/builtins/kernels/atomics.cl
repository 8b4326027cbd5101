/* Atomic functions under contention. REAL is defined for a floating-point T. */
#include "check.h"

#define A JOIN(atomic_, T)

TEST(c11_updates_are_all_counted)
{
    local A sum, least, most;
    global A *tickets = (global A *)scratch;
    if (ME == 0) {
        atomic_store(&sum, (T)0);
        atomic_store(&least, (T)99);
        atomic_store_explicit(&most, (T)0, memory_order_release);
    }
    work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
    atomic_fetch_add(&sum, (T)3);
    atomic_fetch_sub_explicit(&sum, (T)1, memory_order_relaxed, memory_scope_work_group);
    atomic_fetch_min_explicit(&least, (T)(ME + 4), memory_order_acq_rel);
    atomic_fetch_max(&most, (T)ME);
    T ticket = atomic_fetch_add(tickets, (T)1);
    CHECK(atomic_exchange(&tickets[1 + (int)ticket], (T)1) == 0);
    work_group_barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(atomic_load(&sum) == 2 * ITEMS);
    CHECK(atomic_load(&least) == 4 && atomic_load(&most) == ITEMS - 1);
}

#ifndef REAL

TEST(compare_exchange_loops_finish)
{
    local A count;
    if (ME == 0)
        atomic_init(&count, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    T seen = atomic_load_explicit(&count, memory_order_relaxed);
    while (!atomic_compare_exchange_weak(&count, &seen, seen + 1))
        continue;
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(seen < ITEMS && atomic_load(&count) == ITEMS);
}

TEST(legacy_updates_are_all_counted)
{
    local T cells[7];
    local atomic_flag flag;
    if (ME == 0) {
        for (int i = 0; i < 7; i++)
            cells[i] = i == 2 ? -1 : 0;
        atomic_flag_clear(&flag);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(atom_inc(&cells[0]) < ITEMS);
    atom_or(&cells[1], (T)1 << ME % 8);
    atom_and(&cells[2], ~((T)1 << ME % 8));
    atom_xor(&cells[3], (T)(ME / 2));
    atom_min(&cells[4], (T)-1);
    if (atom_cmpxchg(&cells[5], (T)0, (T)(ME + 1)) == 0)
        atom_sub(&cells[6], (T)10);
    if (!atomic_flag_test_and_set(&flag))
        atom_dec(&cells[6]);
    T ticket = atom_add(scratch, (T)1);
    CHECK(atom_xchg(&scratch[1 + ticket], (T)1) == 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    CHECK(cells[0] == ITEMS && cells[1] == 255 && cells[2] == ~(T)255 && cells[3] == 0);
    CHECK(cells[4] == min((T)0, (T)-1) && cells[6] == (T)-11);
}

#endif
