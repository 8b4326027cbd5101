/* What the driver tells the compiler about the launches that a kernel's machine code must serve. */
#pragma once

#include <stdint.h>
#include <stdio.h>

enum weft_variant_flag {
    WEFT_VARIANT_COMPACT = 1 << 0,      /* see WEFT_COMPACT_LIMIT */
    WEFT_VARIANT_RELAXED_MATH = 1 << 1, /* built with -cl-fast-relaxed-math or its unsafe half */
    WEFT_VARIANT_UNOPTIMIZED = 1 << 2,  /* built with -cl-opt-disable */
    /* No two buffer or image arguments overlap, unless the kernel writes neither. */
    WEFT_VARIANT_DISJOINT = 1 << 3,
    /* The buffers are too large for what is written to stay in the caches until it is used. */
    WEFT_VARIANT_STREAMING = 1 << 4,
    WEFT_VARIANT_CHECKED = 1 << 5, /* see check.h */
    /* In checked code, a pointer argument may lie inside its object, or near unreadable memory. */
    WEFT_VARIANT_ODD_POINTERS = 1 << 6,
    /* Further checks: of mapped arguments, of races on global memory and of unset values. */
    WEFT_VARIANT_MAPPED = 1 << 16,
    WEFT_VARIANT_GLOBAL_RACES = 1 << 17,
    WEFT_VARIANT_TAINTS = 1 << 18,
    WEFT_VARIANT_ONE_DIMENSION = 1 << 19, /* with GLOBAL_RACES: the range is a single row */
    /* With no local size: the range has one row in dimension 1, or too few to fill a register. */
    WEFT_VARIANT_ONE_ROW = 1 << 7,
    WEFT_VARIANT_FEW_ROWS = 1 << 14,
    /* Whatever the groups that run, the kernel sees each work-item as a group of its own. */
    WEFT_VARIANT_LONE_ITEMS = 1 << 15,
    /* The kernel sees a range of one dimension, whose groups are the rows of the range that runs.
     */
    WEFT_VARIANT_GROUP_ROWS = 1 << 25,

    /* The bitcode's debug information stays through the passes, for those that name lines. */
    WEFT_VARIANT_LINES = 1 << 8,
    WEFT_VARIANT_DEBUG = 1 << 9,    /* built with -g: it goes into the object too */
    WEFT_VARIANT_EXPLAIN = 1 << 10, /* the report has notes on source lines */
    WEFT_VARIANT_SHOW_IR = 1 << 11, /* and ends with the IR */
    WEFT_VARIANT_SHOW_ASSEMBLY = 1 << 12,
    WEFT_VARIANT_UNLINKED = 1 << 13, /* the code will not be run */
};

/* Departures from the cost model's plan, which give the same bits. Tuning times them. */
enum weft_choice {
    WEFT_CHOICE_VECTOR = 1 << 0,     /* vector code where the model prefers scalar code */
    WEFT_CHOICE_SCALAR = 1 << 1,     /* scalar code where it is in doubt */
    WEFT_CHOICE_CAUTIOUS = 1 << 2,   /* fast bodies assume nothing, and so never bail out */
    WEFT_CHOICE_WIDER = 1 << 3,      /* twice the width */
    WEFT_CHOICE_TRANSPOSED = 1 << 4, /* lanes along the other dimension */
    WEFT_CHOICE_NARROWER = 1 << 5,   /* half the width */
    WEFT_CHOICE_COUNT = 6,
};

/* In the order of their bits, which is the order in which they are tried. */
#define WEFT_CHOICE_NAMES "vector", "scalar", "cautious", "wider", "transposed", "narrower"

struct weft_choice_list {
    char text[WEFT_CHOICE_COUNT * 16];
};

/* Such as "cautious, wider". */
static inline struct weft_choice_list weft_choice_list(uint32_t choices)
{
    static const char names[][14] = {WEFT_CHOICE_NAMES};
    struct weft_choice_list list = {""};
    for (size_t length = 0; choices; choices &= choices - 1)
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s%s",
                                   length ? ", " : "", names[__builtin_ctz(choices)]);
    return list;
}

struct weft_variant {
    uint32_t flags; /* enum weft_variant_flag */
    /* The size of every group; or 0 for any size, with smaller groups at the range's edges. */
    uint32_t local_size[3];
    uint32_t width;   /* work-items that run together: 1 is scalar, 0 lets the compiler choose */
    uint32_t choices; /* enum weft_choice */
    uint32_t sub_group_size; /* a power of two from 4 to 64 */
    /* Quick code will do if a work-item runs each instruction at most this often, on average. */
    uint32_t quick_rounds;
    uint64_t unset_arguments; /* with WEFT_VARIANT_TAINTS: a bit for each buffer that has them */
};

struct weft_variant_argument {
    uint32_t kind;        /* enum weft_argument_kind */
    uint32_t offset;      /* in the argument block */
    uint32_t is_constant; /* whether the code may take `constant` for granted */
    uint32_t constant; /* a sampler's bits, an image's format, a small value or an object's bytes */
};
