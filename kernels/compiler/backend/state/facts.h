/* What passes have found out about a kernel. Each field names the pass that sets it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_BOUND_ARGUMENTS = 64 };

/* Why code runs one work-item at a time. */
enum scalar_reason {
    NOT_SCALAR,
    /* For a whole kernel, which then skips the passes that serve vector code. */
    SCALAR_ASKED_FOR, /* width 1, or the initializer of the program's variables */
    SCALAR_UNOPTIMIZED,
    SCALAR_QUICK,
    SCALAR_HUGE, /* its larger functions also stay calls */
    SCALAR_TINY_GROUPS,
    /* For one region. */
    SCALAR_UNIFORM, /* one work-item runs it for the whole group */
    SCALAR_MAY_WAIT,
    SCALAR_FASTER,
    SCALAR_POSTPONED, /* its vector code takes long to compile, and is left to tuning */
};

struct facts {
    /* link_builtins */
    enum scalar_reason scalar_reason; /* later passes may give one too */
    bool *is_restrict;                /* for each argument */
    bool uses_sub_groups;             /* each part of a tile is one sub-group */
    bool is_ordered;                  /* work-items must run in the order of their linear ids */
    bool may_yield;                   /* work-items that wait in a loop let the others run */

    bool shows_variables;      /* mark_variables */
    bool needs_lockstep;       /* mark_lockstep, which also takes back a reason to be scalar */
    bool is_flat;              /* flatten_group: a group runs as one row */
    bool checks_groups;        /* add_checks: for races and divergent barriers */
    bool calls_driver;         /* lower_printf, lower_primitives */
    uint64_t unread_arguments; /* tag_aliases: in a streaming launch, the buffers only written */
    bool had_vectors;          /* scalarize_vectors: of OpenCL C's vector types */
    unsigned round_lanes;      /* spread_rounds, split_items: those for one work-item, or 0 */
    bool may_split_items;      /* split_items, whether or not it does */
    unsigned barrier_count;    /* cut_at_barriers */
    bool yields;               /* mark_yields: some region does */
    bool has_open_loops;       /* plan_regions: its running time is not known */
    bool streams;              /* widen_regions: some stores bypass the caches */
    uint64_t bound_arguments;  /* any pass that counts on an offered value: see weft_code */
};
