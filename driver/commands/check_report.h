/* Puts what checked code finds into words. */
#pragma once

#include "driver/commands/check.h"

/* A work-group, by its first global id. */
struct group {
    uint64_t first[3], size[3];
};

static inline uint64_t group_items(struct group group)
{
    return group.size[0] * group.size[1] * group.size[2];
}

/* Groups at the far edges of the range may be smaller. */
static inline struct group group_at(const struct weft_range *range, const uint64_t id[3])
{
    struct group group;
    for (int i = 0; i < 3; i++) {
        uint64_t before = id[i] * range->local_size[i], left = range->global_size[i] - before;
        group.first[i] = range->offset[i] + before;
        group.size[i] = left < range->local_size[i] ? left : range->local_size[i];
    }
    return group;
}

/* `arguments` is the launch's block of them. */
void check_report_finding(const struct checked_launch *launch, const struct weft_finding *finding,
                          const void *arguments);

/* `arrivals` has an index in `places`, or 0, for each work-item. Not all are `barrier`. */
void check_report_barrier(const struct checked_launch *launch, unsigned barrier,
                          const uint16_t *arrivals, const struct weft_place *const *places,
                          struct group group);
