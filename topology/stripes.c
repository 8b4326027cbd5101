/* Threads are numbered in topology order, so each node has a span of them. */
#include "topology/stripes.h"

static unsigned count_in(const struct thread_set *threads, struct thread_span span)
{
    unsigned count = 0;
    for (unsigned thread = span.first; thread < span.end; thread++)
        count += thread_set_has(threads, thread);
    return count;
}

unsigned nodes_to_fill(const struct placement *placement, const struct thread_set *threads)
{
    if (placement->nodes[0].end == placement->thread_count)
        return 0;
    bool is_part = thread_set_count(threads) < placement->thread_count; /* which pins its threads */
    if (!placement->is_pinned && !(is_part && placement->may_pin))
        return 0;
    unsigned count = 0;
    for (unsigned thread = 0; thread < placement->thread_count;
         thread = placement->nodes[thread].end)
        count += count_in(threads, placement->nodes[thread]) > 0;
    return count;
}

unsigned cut_stripes(const struct placement *placement, const struct thread_set *threads,
                     size_t first, size_t end, struct stripe *stripes)
{
    unsigned total = thread_set_count(threads), served = 0, count = 0;
    /* What is too small to cut is as near to the whole machine on one node as on another. */
    if (nodes_to_fill(placement, threads) == 0 ||
        (total == placement->thread_count && end - first < 2 * (size_t)STRIPE_UNIT))
        return 0;
    size_t done = first;
    for (unsigned thread = 0; served < total; thread = placement->nodes[thread].end) {
        unsigned own = count_in(threads, placement->nodes[thread]);
        served += own;
        size_t exact = first + (end - first) / total * served;
        size_t border = (exact + STRIPE_UNIT / 2) / STRIPE_UNIT * STRIPE_UNIT;
        border = served == total || border > end ? end : border;
        if (own > 0 && border > done) {
            stripes[count++] = (struct stripe){done, border, placement->cpus[thread]->node};
            done = border;
        }
    }
    return count;
}
