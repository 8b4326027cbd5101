/* The work-group collectives, back to back and in a loop, where they reuse their memory. */
#include "check.h"

TEST(collectives_equal_plain_loops)
{
    T before = 0, total = 0, least = VALUE(0), most = VALUE(0);
    for (uint item = 0; item < ITEMS; item++) {
        before += item < ME ? VALUE(item) : (T)0;
        total += VALUE(item);
        least = min(least, VALUE(item));
        most = item <= ME ? max(most, VALUE(item)) : most;
    }
    T x = VALUE(ME);
    CHECK(work_group_reduce_add(x) == total);
    CHECK(work_group_scan_exclusive_add(x) == before);
    CHECK(work_group_scan_inclusive_add(x) == (T)(before + x));
    CHECK(work_group_reduce_min(x) == least);
    CHECK(work_group_scan_inclusive_max(x) == most);
    T exclusive_least = work_group_scan_exclusive_min(x);
    CHECK(ME > 0 ? exclusive_least <= VALUE(ME - 1) : exclusive_least > 60000);
    CHECK(work_group_any(ME == ITEMS / 2 ? -4 : 0));
    CHECK(!work_group_all(ME != ITEMS - 1));
    for (uint item = 0; item < ITEMS; item += 3)
        CHECK(work_group_broadcast(x, item % get_local_size(0), item / get_local_size(0)) ==
              VALUE(item));
}

/* From 1, -1 and a few 2s, so that every product is exact. */
#define FACTOR(item) ((T)((item) % 29 == 3 ? 2 : (item) % 7 == 1 ? -1 : 1))

TEST(products_and_truths_equal_plain_loops)
{
    T before = 1, total = 1;
    for (uint item = 0; item < ITEMS; item++) {
        before *= item < ME ? FACTOR(item) : (T)1;
        total *= FACTOR(item);
    }
    CHECK(work_group_reduce_mul(FACTOR(ME)) == total);
    CHECK(work_group_scan_exclusive_mul(FACTOR(ME)) == before);
    CHECK(work_group_scan_inclusive_mul((T)-1) == (T)(ME % 2 ? 1 : -1));
    CHECK(work_group_reduce_logical_and(ME + 2) == 1);
    CHECK(work_group_scan_exclusive_logical_or(ME == 5 ? 4 : 0) == (ME > 5));
    CHECK(work_group_scan_inclusive_logical_xor(6) == (ME + 1) % 2);
    CHECK(work_group_scan_exclusive_or(1UL << min(ME, 62U)) == (1UL << min(ME, 63U)) - 1);
    CHECK(work_group_scan_inclusive_and(~(1U << min(ME, 31U))) == -2U << min(ME, 31U));
    CHECK(work_group_reduce_xor(5) == (ITEMS % 2 ? 5 : 0));
}
