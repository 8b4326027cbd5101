/* The sets of waiting nodes also tell where lanes that took different ways meet again, which the
 * shape analysis needs. */
#include "kernels/compiler/backend/analysis/linearize.h"

#include <string.h>

static unsigned word_count(const struct loop *loop)
{
    return loop->nodes.count / 64 + 1;
}

static bool contains(const uint64_t *set, const struct node *node)
{
    return set[node->index / 64] >> node->index % 64 & 1;
}

static const struct node *first_waiting(const struct node *node, const uint64_t *waiting)
{
    for (unsigned word = node->index / 64; word < word_count(node->parent); word++)
        if (waiting[word])
            return node->parent->nodes.items[64 * word + __builtin_ctzll(waiting[word])];
    return NULL;
}

static const struct node *earlier(const struct node *a, const struct node *b)
{
    return a && a->index < b->index ? a : b;
}

/* Notes that `next` may run while lanes wait at `target`, and wherever they wait on `from`. */
static void pass_on(struct linearization order, const struct route *from, const struct node *target,
                    const struct node *next)
{
    struct route *to = &order.routes[next->id];
    for (unsigned word = 0; word < word_count(next->parent); word++)
        to->waiting[word] |= from->waiting[word];
    to->is_past_effects |= from->is_past_effects;
    to->waiting[target->index / 64] |= UINT64_C(1) << target->index % 64;
    to->waiting[next->index / 64] &= ~(UINT64_C(1) << next->index % 64);
}

static void raise_flag(bool *flag, bool value, bool *changed)
{
    *changed |= value && !*flag;
    *flag |= value;
}

struct linearization linearization_create(struct arena *arena, const struct flow *flow)
{
    struct linearization order = {ARENA_NEW(arena, struct route, flow->node_count),
                                  ARENA_NEW(arena, const struct node *, flow->edge_count)};
    FOR_EACH(const struct loop *, loop, flow->loops)
        FOR_EACH(const struct node *, node, loop->nodes)
            order.routes[node->id].waiting = ARENA_NEW(arena, uint64_t, word_count(loop));
    return order;
}

void linearize_begin(struct linearization order, const struct loop *loop)
{
    FOR_EACH(const struct node *, node, loop->nodes) {
        memset(order.routes[node->id].waiting, 0, word_count(loop) * sizeof(uint64_t));
        order.routes[node->id].is_past_effects = false;
    }
}

void linearize_node(struct linearization order, const struct node *node, bool diverges,
                    bool *changed)
{
    struct route *route = &order.routes[node->id];
    raise_flag(&route->is_divergent, diverges, changed);
    route->skip = first_waiting(node, route->waiting);
    if (route->skip)
        pass_on(order, route, route->skip, route->skip);

    const struct node *first = route->skip;
    FOR_EACH(const struct edge *, edge, node->edges)
        first = earlier(first, edge->target);
    FOR_EACH(const struct edge *, edge, node->edges) {
        order.next[edge->id] = route->is_divergent ? first : earlier(route->skip, edge->target);
        pass_on(order, route, edge->target, order.next[edge->id]);
        bool leaves_at_different_times = node->loop && route->is_divergent;
        raise_flag(&order.routes[edge->target->id].is_join,
                   contains(route->waiting, edge->target) || leaves_at_different_times, changed);
        /* A loop is divergent if some lanes can leave while others stay. */
        if (edge->outer)
            raise_flag(&order.routes[node->parent->node->id].is_divergent,
                       route->is_divergent || route->skip, changed);
    }
}
