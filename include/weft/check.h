/* What the driver and a kernel that was compiled with checks (WEFT_CHECK) agree on. Like the rest
 * of the work-group ABI, it may change with any build. */
#pragma once

#include <stdint.h>

enum weft_access { WEFT_ACCESS_READ, WEFT_ACCESS_WRITE, WEFT_ACCESS_ATOMIC, WEFT_ACCESS_COUNT };

/* What is done with a value that was never set. */
enum weft_use {
    WEFT_USE_BRANCH,
    WEFT_USE_ADDRESS,
    WEFT_USE_RESULT,
    WEFT_USE_UPDATE,
    WEFT_USE_PRINT
};

enum weft_fault {
    /* To these two is added the kind of the earlier access. */
    WEFT_FAULT_LOCAL_RACE = 0,
    WEFT_FAULT_GLOBAL_RACE = WEFT_ACCESS_COUNT,
    WEFT_FAULT_BOUNDS = 2 * WEFT_ACCESS_COUNT,
    WEFT_FAULT_BARRIER,
    WEFT_FAULT_ALIGNMENT,
    WEFT_FAULT_TEXEL,
    WEFT_FAULT_UNSET,
    /* These two are suspicions, which the driver confirms or drops. */
    WEFT_FAULT_MAPPED,
    WEFT_FAULT_FREED,
};

enum weft_object_kind {
    WEFT_OBJECT_ARGUMENT,
    WEFT_OBJECT_PRIVATE,
    WEFT_OBJECT_GLOBAL,
    WEFT_OBJECT_CONSTANT,
    WEFT_OBJECT_LOCAL,
    WEFT_OBJECT_ANY_LOCAL, /* all of the group's local memory */
    WEFT_OBJECT_ANY,       /* all addresses from WEFT_NULL_BYTES on */
};

enum {
    WEFT_NULL_BYTES = 4096,
    WEFT_WIDEST_ACCESS = 128, /* bytes: a long16 */
    WEFT_WARP_ITEMS = 32,

    /* A local cell is a uint32_t that says who last made one kind of access to a granule of local
     * memory: an epoch, plus a linear local id, plus this if others did too, */
    WEFT_CELL_SHARED = 1 << 13,
    /* plus this if any of them is in another warp. */
    WEFT_CELL_SPREAD = 2 * WEFT_CELL_SHARED,
    /* What the epoch grows by at each barrier, and at the end of a group. */
    WEFT_EPOCH_STEP = 2 * WEFT_CELL_SPREAD,

    /* A global cell holds a work-item's stamp, plus 1 if others made such an access too. Stamps
     * count up by this through the linear local ids of one group after another. */
    WEFT_STAMP_STEP = 2,

    /* Each byte of a value has a taint: 0 if it is set, or else these bits and the number of the
     * object that it came from. A buffer's shadow holds the taints inverted. */
    WEFT_TAINT_UNSET = 1 << 6,
    WEFT_TAINT_COMPUTED = 1 << 7, /* it is more than a copy */
    WEFT_TAINT_SOURCES = WEFT_TAINT_UNSET,
    WEFT_TAINT_OF_LOCAL = WEFT_TAINT_UNSET | 1,

    /* Addresses fall into this many classes, by their pages. */
    WEFT_FREED_CLASSES = 1 << 18,
    WEFT_FREED_PAGE_BITS = 12,
};

/* Places and objects are constants of the compiled code. A text is empty where it is not known. */
struct weft_place {
    const char *file;
    uint64_t line;   /* or 0 */
    uint64_t fault;  /* enum weft_fault */
    uint64_t access; /* enum weft_access; for an unset value, enum weft_use */
    int64_t scale;   /* bytes for each unit of a fault's index */
};

struct weft_object {
    const char *name;
    uint64_t kind;
    uint64_t argument;
};

/* The memory that an argument may reach. */
struct weft_extent {
    uint64_t lead; /* bytes before its pointer */
    uint64_t readable, writable;
    /* Offsets around all that is mapped in a way that forbids reads, and writes. */
    struct weft_span {
        uint64_t start, end;
    } mapped[2];
    unsigned char *taints; /* if it is among the variant's unset arguments */
    uint32_t *cells;       /* the first array of them, if it is among the raced arguments */
};

struct weft_finding {
    const struct weft_place *place;
    union {
        const struct weft_object *object;
        const struct weft_object *const *sources; /* of an unset value */
    };
    union {
        struct {
            int64_t index;
            uint64_t bytes; /* of the access */
            uint64_t size;  /* of the object */
        };
        const void *address;    /* that may be freed, in place of the index */
        int64_t coordinates[3]; /* of a texel */
    };
    union {
        uint64_t cell;      /* in a race */
        uint64_t alignment; /* that is missed */
        uint64_t taints;    /* of four bytes */
        const struct weft_image *image;
    };
    uint64_t global_id[3];
};

/* The shadow memory that checked code needs. A set of arguments has bit I % 64 for argument I. */
struct weft_shadows {
    uint64_t local_granule;  /* bytes of local memory for each cell, or 0 for no cells */
    uint64_t global_granule; /* likewise */
    uint64_t global_arrays;  /* of cells */
    uint64_t raced_arguments, raced_variable_bytes;
    uint64_t has_local_taints;
    uint64_t untracked_arguments; /* which it may write without changing their taints */
};

/* Of the running group. */
struct weft_clock {
    uint32_t epoch;
    uint32_t phase; /* counts barriers, and stays below every stamp */
};

/* What one thread lends to checked code, besides its struct weft_context. */
struct weft_check {
    const struct weft_extent *extents;   /* one for each argument */
    const struct weft_extent *elsewhere; /* for all else; its cells are the program variables' */
    uint64_t local_bytes;                /* the program's own part of local memory */
    /* Offsets in local memory, past that part. */
    uint64_t clock;
    uint64_t arrivals; /* a uint16_t for each work-item: its barrier's number, or 0 at its end */
    uint64_t taints;
    uint64_t cells[WEFT_ACCESS_COUNT];
    /* The stamps of this run. Global cells with others are as good as empty. */
    uint32_t first_stamp, stamp_span;
    uint64_t array_pitch; /* bytes from one array of global cells to the next */
    /* A word for each class of addresses, which is 0 unless some of them have been freed. */
    const void *freed;
    /* Takes a fault. The call may leave by longjmp. */
    void (*report)(struct weft_check *check, const struct weft_finding *finding);
    /* Called when all of a group's work-items have reached a barrier or returned. Returns 0 if the
     * group cannot go on. */
    int32_t (*synchronize)(struct weft_check *check, uint64_t x, uint64_t y, uint64_t z,
                           const struct weft_place *const *barriers);
};
