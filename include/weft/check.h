/* What the driver and a kernel that was compiled with checks (WEFT_CHECK) agree on. Like the rest
 * of the work-group ABI, it may change with any build. */
#pragma once

#include <stdint.h>

enum weft_access { WEFT_ACCESS_READ, WEFT_ACCESS_WRITE, WEFT_ACCESS_ATOMIC, WEFT_ACCESS_COUNT };

/* A fault is a race with an earlier access of one of the kinds above, or one of these. */
enum weft_fault { WEFT_FAULT_BOUNDS = WEFT_ACCESS_COUNT, WEFT_FAULT_BARRIER };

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
    /* A cell of shadow memory is a uint32_t that says who last made one kind of access to a granule
     * of local memory: an epoch, plus a linear local id, plus this if others did too. */
    WEFT_CELL_SHARED = 1 << 13,
    /* What the epoch grows by at each barrier, and at the end of a group. */
    WEFT_EPOCH_STEP = 2 * WEFT_CELL_SHARED,
};

/* Places and objects are constants of the compiled code. A text is empty where it is not known. */
struct weft_place {
    const char *file;
    uint64_t line;  /* or 0 */
    uint64_t fault; /* enum weft_fault */
    uint64_t access;
    int64_t scale; /* bytes for each unit of a fault's index */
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
};

struct weft_finding {
    const struct weft_place *place;
    const struct weft_object *object;
    int64_t index;
    uint64_t bytes; /* of the access */
    uint64_t size;  /* of the object */
    uint64_t cell;  /* in a race */
    uint64_t global_id[3];
};

/* What one thread lends to checked code, besides its struct weft_context. */
struct weft_check {
    const struct weft_extent *extents; /* one for each argument */
    uint64_t local_bytes;              /* the program's own part of local memory */
    /* Offsets in local memory, past that part. */
    uint64_t epoch;    /* of a uint32_t */
    uint64_t arrivals; /* of each work-item's barrier, as a weft_place *, or NULL if it returned */
    uint64_t cells[WEFT_ACCESS_COUNT];
    /* Takes a fault. The call may leave by longjmp. */
    void (*report)(struct weft_check *check, const struct weft_finding *finding);
    /* Called when all of a group's work-items have reached a barrier or returned. Returns 0 if the
     * group cannot go on. */
    int32_t (*synchronize)(struct weft_check *check, uint64_t x, uint64_t y, uint64_t z);
};
