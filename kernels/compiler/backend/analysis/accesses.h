/* How the loads and stores of a tile reach memory. Neighbours that touch the fields of one
 * structure, such as the components of a float4, form an access group and are made together. */
#pragma once

#include "kernels/compiler/backend/analysis/shapes.h"

enum access_pattern {
    ACCESS_ROW_UNIFORM, /* one address for each row */
    ACCESS_CONTIGUOUS,
    ACCESS_REVERSED,
    ACCESS_INTERLEAVED, /* structures that follow each other without a gap */
    ACCESS_SPACED,      /* structures a constant distance apart */
    ACCESS_SCATTERED,   /* structures anywhere */
    ACCESS_TABLE,       /* loads from a table that fits in a few registers */
    ACCESS_BY_LANE,     /* volatile, atomic, or of a type that has no vector form */
};

enum { MOST_FIELDS = 8, CACHE_LINE_BYTES = 64, MOST_STREAM_STRIDE = 4 * CACHE_LINE_BYTES };

/* The bytes of an object that a load can reach. */
struct table {
    LLVMValueRef object;
    int64_t first, end;
    int64_t constant; /* the load's distance from the object, besides its narrow offset */
    bool is_by_bytes; /* bytes are permuted, and not words */
};

struct access {
    enum access_pattern pattern;
    LLVMValueRef leader; /* the first load or the last store: where all of them are made */
    unsigned leader_field;
    bool streams;                     /* whole cache lines, which are better not kept */
    bool is_sparse;                   /* an interleaved store that must mask out some fields */
    bool is_packed;                   /* its fields are not transposed: see packs.h */
    unsigned bytes;                   /* of one field */
    unsigned length;                  /* from the first field that is touched to the last */
    LLVMValueRef fields[MOST_FIELDS]; /* the loads or stores, or NULL in gaps */
    struct table table;
    const struct fixed_pattern *fixed; /* NULL, or that of a scattered load of local memory */
};

/* Maps each load and store to its struct access. */
struct map find_accesses(const struct shapes *shapes);

/* Whether `count` fields from `first` on have no gap. */
bool access_has_fields(const struct access *access, unsigned first, unsigned count);
/* Whether a pointer is a uniform base, its first operand, plus a 32-bit offset. */
bool is_narrow_address(const struct shapes *shapes, LLVMValueRef pointer);
/* The registers that a table fills. */
unsigned table_registers(const struct target *target, struct table table);
