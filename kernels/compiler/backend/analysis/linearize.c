/* Decides where vector code goes after each node: see flow.h. The sets of waiting nodes also tell
 * where lanes that took different ways meet again, which the shape analysis needs. */
#include "kernels/compiler/backend/analysis/flow.h"

#include <string.h>

static unsigned word_count(const struct level *level)
{
    return level->nodes.count / 64 + 1;
}

static bool contains(const uint64_t *set, const struct node *node)
{
    return set[node->index / 64] >> node->index % 64 & 1;
}

static struct node *first_waiting(const struct node *node)
{
    for (unsigned word = node->index / 64; word < word_count(node->level); word++)
        if (node->waiting[word])
            return node->level->nodes.items[64 * word + __builtin_ctzll(node->waiting[word])];
    return NULL;
}

static struct node *earlier(struct node *a, struct node *b)
{
    return a && a->index < b->index ? a : b;
}

/* Records that `next` may run while lanes wait at `target`, and wherever they wait during `node`.
 */
static void pass_on(const struct node *node, const struct node *target, struct node *next)
{
    for (unsigned word = 0; word < word_count(node->level); word++)
        next->waiting[word] |= node->waiting[word];
    next->is_past_effects |= node->is_past_effects;
    next->waiting[target->index / 64] |= UINT64_C(1) << target->index % 64;
    next->waiting[next->index / 64] &= ~(UINT64_C(1) << next->index % 64);
}

static void raise_flag(bool *flag, bool value, bool *changed)
{
    *changed |= value && !*flag;
    *flag |= value;
}

void linearize_reset(struct flow *flow)
{
    FOR_EACH(struct level *, level, flow->levels)
        FOR_EACH(struct node *, node, level->nodes)
            node->is_divergent = node->is_join = false;
}

void linearize_begin(struct level *level)
{
    FOR_EACH(struct node *, node, level->nodes) {
        memset(node->waiting, 0, word_count(level) * sizeof *node->waiting);
        node->is_past_effects = false;
    }
}

void linearize_node(struct node *node, bool diverges, bool *changed)
{
    raise_flag(&node->is_divergent, diverges, changed);
    node->skip = first_waiting(node);
    if (node->skip)
        pass_on(node, node->skip, node->skip);

    struct node *first = node->skip;
    FOR_EACH(struct edge *, edge, node->edges)
        first = earlier(first, edge->target);
    FOR_EACH(struct edge *, edge, node->edges) {
        edge->next = node->is_divergent ? first : earlier(node->skip, edge->target);
        pass_on(node, edge->target, edge->next);
        bool leaves_at_different_times = node->loop && node->is_divergent;
        raise_flag(&edge->target->is_join,
                   contains(node->waiting, edge->target) || leaves_at_different_times, changed);
        /* A loop is divergent if some lanes can leave while others stay. */
        if (edge->outer)
            raise_flag(&node->level->node->is_divergent, node->is_divergent || node->skip, changed);
    }
}

bool node_inherits_mask(const struct node *node)
{
    const struct node *dominator = node->dominator;
    return dominator && (dominator->post_dominator == node ||
                         (node->incoming_count == 1 && !dominator->is_divergent));
}

bool node_has_all_lanes(const struct node *node)
{
    for (; node; node = node->level->node)
        if (node->skip || (node->loop && node->is_divergent))
            return false;
    return true;
}
