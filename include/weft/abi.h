/* The work-group ABI: what the driver and a compiled kernel agree on. It is not stored in program
 * binaries, so it may change with any build. */
#pragma once

#include "weft/check.h"

#include <stdint.h>

enum {
    /* Of the argument block, local memory, each local argument, the arena and program variables. */
    WEFT_ALIGNMENT = 128,
    /* The most that a local or program-scope variable may ask for. Both blocks start on it. */
    WEFT_MOST_ALIGNMENT = 4096,
    /* Bytes before and after local memory and the arena that belong to the same thread. Vector code
     * reads and rewrites them in place of masking its accesses. */
    WEFT_PADDING = 4096,
    /* In a compact launch, no buffer or image is larger than this many bytes and no global id is
     * larger than this number. Address arithmetic then fits in 32 bits. */
    WEFT_COMPACT_LIMIT = 1 << 30,
    /* A compact launch's pointer arguments start their objects, or have this many bytes ahead. */
    WEFT_COMPACT_REACH = 32,
};

/* How an argument is stored in the argument block, at an offset that suits its alignment. */
enum weft_argument_kind {
    WEFT_ARGUMENT_VALUE,   /* its bytes; or the address of a pipe (service.h) or of a queue */
    WEFT_ARGUMENT_POINTER, /* a global or constant address */
    WEFT_ARGUMENT_LOCAL,   /* a uint64_t offset from the start of the local arguments */
    WEFT_ARGUMENT_IMAGE,   /* a struct weft_image (image.h) */
    WEFT_ARGUMENT_SAMPLER, /* a uint32_t of OpenCL C's CLK_* bits */
};

/* An ND-range. Unused dimensions have offset 0 and sizes 1. Groups are numbered with dimension 0
 * running fastest; the last one in a dimension may be smaller than local_size. */
struct weft_range {
    uint64_t offset[3];
    uint64_t global_size[3];
    uint64_t local_size[3];
    uint64_t group_count[3];
    uint64_t dimensions;
};

enum weft_print_kind { WEFT_PRINT_INTEGER, WEFT_PRINT_FLOAT, WEFT_PRINT_POINTER };

/* One argument of a printf call, after C's promotions. */
struct weft_print_argument {
    uint32_t kind;          /* enum weft_print_kind */
    uint32_t element_bytes; /* 1, 2, 4 or 8 */
    uint32_t element_count; /* 1 for a scalar */
    uint32_t offset;        /* of its bytes in `values` */
};

/* What one thread lends to a kernel while it runs. */
struct weft_context {
    void *local_memory;                /* weft_code.local_bytes, then the local arguments */
    void *arena;                       /* weft_arena_bytes() of private memory */
    void *variables;                   /* the program-scope variables */
    uint64_t local_bytes, arena_bytes; /* how far the first two reach */
    /* Formats one printf call of one work-item, and returns printf's result. */
    int32_t (*print)(void *sink, const char *format, const struct weft_print_argument *arguments,
                     uint32_t count, const void *values);
    void *sink;
    struct weft_check *check; /* for checked code: see check.h */
    /* The code adds to these the work-items of each tile that bails out, and of each access whose
     * guard fails where it cannot. */
    uint64_t bailed_out_items, failed_guard_items;
    /* Answers one work-item's request: see service.h. */
    uint64_t (*serve)(void *server, uint32_t service, uint64_t, uint64_t, uint64_t, uint64_t);
    void *server;
};

/* Runs the work-groups from `first` up to `end`, at least one, and returns 0 on success. */
typedef int32_t weft_work_group_function(const void *arguments, const struct weft_range *range,
                                         uint64_t first, uint64_t end,
                                         struct weft_context *context);

/* A compiled kernel exports one of these, named WEFT_CODE_SYMBOL. */
struct weft_code {
    weft_work_group_function *run;
    uint64_t local_bytes; /* of local variables and privatized counters; whole WEFT_ALIGNMENTs */
    uint64_t arena_bytes; /* whatever the group's size */
    uint64_t arena_item_bytes; /* for each work-item, with rows padded to `row_width` */
    uint64_t row_width;        /* work-items of one row that run together */
    uint64_t lane_dimension;   /* the dimension that rows lie in */
    uint64_t item_cost;        /* a guess at one work-item's time, in picoseconds */
    uint64_t has_loops;        /* of unknown length, or printf: item_cost may be far too low */
    uint64_t
        row_count; /* rows that run together, side by side in the other of dimensions 0 and 1 */
    uint64_t bound_arguments; /* the set of arguments that must be as they were offered */
    struct weft_shadows shadows;
    uint64_t candidates; /* the set of further choices (variant.h) that are worth timing */
    uint64_t long_shots; /* and of those that come after all others */
};

#define WEFT_CODE_SYMBOL "weft_code"

static inline uint64_t weft_arena_bytes(const struct weft_code *code, const uint64_t local_size[3])
{
    uint64_t row = local_size[code->lane_dimension];
    uint64_t rows = local_size[0] * local_size[1] * local_size[2] / row;
    uint64_t padded_row = (row + code->row_width - 1) / code->row_width * code->row_width;
    return code->arena_bytes + code->arena_item_bytes * rows * padded_row;
}
