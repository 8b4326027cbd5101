/* A kernel's regions, and how each is to run. */
#pragma once

#include "kernels/compiler/backend/state/facts.h"
#include "kernels/compiler/ir/arena.h"
#include "kernels/compiler/ir/ir.h"

enum { MOST_WIDTH = 128, MOST_PARTS = 16, MOST_ROWS = 8 };
/* The consecutive work-items that code for GPUs may take to run in lockstep. */
enum { WARP = 32 };

/* The work-items that run together: `rows` runs of `columns` consecutive ones along a
 * dimension. Each value takes columns * rows / lanes registers, its parts. */
struct tile {
    unsigned lanes, columns, rows;
    unsigned in_line;        /* so many rows lie end to end, and the next ones beside them */
    unsigned dimension;      /* 0 or 1 */
    unsigned register_lanes; /* if more than `lanes`, parts are joined: see widen/joins.c */
};

static inline struct tile tile_resized(struct tile tile, unsigned columns, unsigned rows,
                                       unsigned in_line)
{
    return (struct tile){tile.lanes, columns, rows, in_line, tile.dimension, tile.register_lanes};
}

static inline unsigned tile_width(struct tile tile)
{
    return tile.columns * tile.rows;
}

static inline unsigned tile_parts(struct tile tile)
{
    return tile_width(tile) / tile.lanes;
}

/* The parts that share a register. */
static inline unsigned tile_joined_parts(struct tile tile)
{
    unsigned lanes =
        tile.register_lanes < tile_width(tile) ? tile.register_lanes : tile_width(tile);
    return lanes > tile.lanes ? lanes / tile.lanes : 1;
}

/* The columns and rows of the group that a tile spans. */
static inline struct tile tile_extent(struct tile tile)
{
    return tile_resized(tile, tile.columns * tile.in_line, tile.rows / tile.in_line, 1);
}

/* The code from the start or a barrier to the next barriers. */
struct region {
    LLVMValueRef scalar;
    enum scalar_reason scalar_reason;
    bool yields;         /* see widen/yield.c; its tiles are single sub-groups or work-items */
    bool is_in_lockstep; /* see lower/lockstep.c; its one body runs whole warps */
    /* A copy of `scalar` that is prepared for widening, or NULL if the region cannot be widened. */
    const struct flow *source;
    bool is_tidy;     /* the source has not changed since its addresses were last narrowed */
    struct tile tile; /* of one lane where the region stays scalar */
    /* Runs a whole tile, or bails out by returning false before it has had any effect. May be NULL.
     */
    LLVMValueRef fast;
    /* Runs one register's worth, or in lockstep a tile, under any conditions. NULL where `fast`
     * always does. */
    LLVMValueRef masked;
    bool bails_out;       /* `fast` can */
    double cycles;        /* a guess, for one work-item */
    double scalar_cycles; /* and what it was for scalar code */
};

struct plan {
    struct list regions;     /* one more than barriers, or a single one that can resume at any */
    unsigned lane_dimension; /* along which private memory is laid out */
    bool joins_parts;
    unsigned block_width;            /* work-items in a block of private memory */
    unsigned row_width, row_count;   /* the most that a tile spans */
    unsigned candidates, long_shots; /* see weft_code */
};
