/* Puts what checked code finds into words, once for each place in a kernel, on stderr and through
 * the context's callback. */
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

/* Tells `weft check`, once, that a kernel is being checked. */
void check_report_launch(struct function *function);

void check_report_access(const struct checked_launch *launch, const struct weft_finding *finding,
                         struct group group);

/* `arrivals` has a barrier, or NULL, for each work-item. Not all are `barrier`. */
void check_report_barrier(const struct checked_launch *launch, const struct weft_place *barrier,
                          const struct weft_place *const *arrivals, struct group group);
