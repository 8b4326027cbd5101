/* Buffers, images and plain pointers all come down to boxes of bytes. */
#pragma once

#include "weft/opencl.h"

#include <stdbool.h>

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

/* A place in an extent. */
struct cursor {
    size_t byte, row, slice;
};

static inline size_t extent_bytes(struct extent extent)
{
    return extent.row_bytes * extent.rows * extent.slices;
}

static inline struct cursor cursor_at(struct extent extent, size_t position)
{
    if (position < extent.row_bytes)
        return (struct cursor){position, 0, 0};
    size_t row = position / extent.row_bytes;
    return (struct cursor){position % extent.row_bytes, row % extent.rows, row / extent.rows};
}

static inline struct cursor next_row(struct extent extent, struct cursor cursor)
{
    if (cursor.row + 1 < extent.rows)
        return (struct cursor){0, cursor.row + 1, cursor.slice};
    return (struct cursor){0, 0, cursor.slice + 1};
}

static inline unsigned char *box_address(struct box box, struct cursor cursor)
{
    return box.start + cursor.slice * box.slice_pitch + cursor.row * box.row_pitch + cursor.byte;
}

/* Whether the two share a byte. */
bool boxes_overlap(struct box first, struct box second, struct extent extent);
