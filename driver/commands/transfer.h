/* Commands that copy and fill. Buffers, images and plain pointers all come down to boxes of bytes.
 */
#pragma once

#include "driver/queue/command.h"

enum { LARGEST_PATTERN = 128 };

struct extent {
    size_t row_bytes, rows, slices;
};

/* Where a box lies. Rows and slices ascend and do not overlap. A pitch is not read if the extent
 * has only one row or slice. */
struct box {
    cl_mem owner; /* kept alive by a command; NULL for the application's memory */
    unsigned char *start;
    size_t row_pitch, slice_pitch;
};

static inline struct extent linear_extent(size_t size)
{
    return (struct extent){size, 1, 1};
}

static inline struct box host_box(const void *start)
{
    return (struct box){.start = (unsigned char *)start};
}

/* Whether the two share a byte. */
bool boxes_overlap(struct box first, struct box second, struct extent extent);

/* Gives a new object its first bytes, and returns when they are there. */
void box_initialize(struct box target, struct box source, struct extent extent);

/* Both return NULL when out of memory. The pattern's size is a power of two that divides a row. */
struct command *copy_command_create(cl_command_type type, struct box target, struct box source,
                                    struct extent extent);
struct command *fill_command_create(cl_command_type type, struct box target, struct extent extent,
                                    const void *pattern, size_t pattern_size);
