/* Groups have long rows, for the vector code, and are many enough for the threads to end together.
 */
#include "driver/code/local_size.h"

enum {
    GROUPS_PER_THREAD = 16,
    MOST_HIDDEN_ITEMS = 4096,
    /* Keeps a group's private arrays in the second-level cache. */
    MOST_HIDDEN_ARENA_BYTES = 256 << 10,
    /* Kernels that leave the size open but use it tend to assume no more than a GPU would give. */
    MOST_VISIBLE_ITEMS = 256,
    SHORTEST_GOOD_ROW = 16,
    /* A launch of this many work-items is worth a variant for rows below this length. */
    LEAST_TAILORED_ITEMS = 1 << 16,
    LONG_ROW = 160,
    TAILORED_GROUP_ITEMS = 2048,
    MERGED_GROUPS = 32,
};

static uint64_t smaller(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

static uint64_t larger(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

static uint64_t item_count(const struct weft_range *range)
{
    return range->global_size[0] * range->global_size[1] * range->global_size[2];
}

void local_size_for_code(struct weft_range *range, const struct weft_code *code, unsigned threads)
{
    uint64_t items =
        smaller(item_count(range) / ((uint64_t)threads * GROUPS_PER_THREAD), MOST_HIDDEN_ITEMS);
    if (code->arena_item_bytes)
        items = smaller(items, MOST_HIDDEN_ARENA_BYTES / code->arena_item_bytes);

    uint64_t lanes = code->lane_dimension;
    uint64_t rows = lanes == 0 ? 1 : 0;
    uint64_t together = code->row_count > 1 && range->global_size[rows] > 1 ? code->row_count : 1;
    const uint64_t order[3] = {lanes, rows, 3 - lanes - rows};
    uint64_t multiples[3] = {code->row_width, together, 1};
    /* A few long-running work-items need all the threads more than they need whole tiles. */
    while (code->has_loops && multiples[0] * multiples[1] > 1 &&
           multiples[0] * multiples[1] * threads > item_count(range))
        multiples[multiples[1] > 1] /= 2;
    for (int i = 0; i < 3; i++) {
        range->local_size[order[i]] = 1;
        if (range->global_size[order[i]] == 1) /* spares a tiny launch the divisions */
            continue;
        uint64_t wanted = i == 0 ? items / multiples[1] : items;
        wanted = larger(wanted - wanted % multiples[i], multiples[i]);
        range->local_size[order[i]] = smaller(range->global_size[order[i]], wanted);
        items /= range->local_size[order[i]];
    }
}

/* The largest divisor up to `most`, unless there is one that fills whole vectors. */
static uint64_t best_divisor(uint64_t size, uint64_t most)
{
    uint64_t step =
        size % SHORTEST_GOOD_ROW == 0 && most >= SHORTEST_GOOD_ROW ? SHORTEST_GOOD_ROW : 1;
    uint64_t divisor = smaller(size, most) / step * step;
    while (size % divisor)
        divisor -= step;
    return divisor;
}

bool local_size_for_short_rows(struct weft_range *range)
{
    uint64_t row = range->global_size[0];
    if (row >= LONG_ROW || item_count(range) < LEAST_TAILORED_ITEMS)
        return false;
    uint64_t rows = best_divisor(range->global_size[1], TAILORED_GROUP_ITEMS / row);
    if (rows * row < LONG_ROW && rows < range->global_size[1])
        return false;
    range->local_size[0] = row;
    range->local_size[1] = rows;
    range->local_size[2] = 1;
    return true;
}

void local_size_for_application(struct weft_range *range, uint64_t most_items, bool must_divide,
                                unsigned threads)
{
    uint64_t items = larger(item_count(range) / threads, SHORTEST_GOOD_ROW);
    items = smaller(items, smaller(most_items, MOST_VISIBLE_ITEMS));
    for (int i = 0; i < 3; i++) {
        uint64_t size = best_divisor(range->global_size[i], items);
        if (i == 0 && !must_divide && size < SHORTEST_GOOD_ROW / 2)
            size = smaller(range->global_size[0], items);
        range->local_size[i] = size;
        items /= size;
    }
}

bool local_size_for_group_rows(struct weft_range *range, unsigned threads)
{
    uint64_t groups = range->global_size[0] / range->local_size[0];
    if (groups * range->local_size[0] != item_count(range) || range->offset[1] ||
        range->local_size[1] * range->local_size[2] > 1 || range->offset[2])
        return false;
    uint64_t rows = smaller(groups / ((uint64_t)threads * GROUPS_PER_THREAD),
                            MOST_HIDDEN_ITEMS / range->local_size[0]);
    range->global_size[0] = range->local_size[0];
    range->global_size[1] = groups;
    range->local_size[1] = larger(rows - rows % MERGED_GROUPS, MERGED_GROUPS);
    return true;
}

bool local_size_for_few_items(struct weft_range *range, unsigned threads)
{
    if (item_count(range) > threads)
        return false;
    range->local_size[0] = range->local_size[1] = range->local_size[2] = 1;
    return true;
}
