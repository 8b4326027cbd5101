/* The kernels of kernels/traps.cl, and how each is launched. */
#pragma once

#include "host_range.h"

#define TRAPS_SOURCE "#include \"traps.cl\""
#define TRAPS_FOLDER WEFT_SOURCE_FOLDER "/tests/vectorizer/kernels"

enum { TRAP_WORDS = 1024 };

/* Each of these gets machine code of its own. */
enum arguments {
    SMALL = 1 << 0,   /* `far` is NULL, so addresses may be computed in 32 bits */
    LARGE = 1 << 1,   /* `far` is too large for that, and stores may bypass the caches */
    ALIASED = 1 << 2, /* `in` is `out` */
};

struct trap {
    const char *name;
    host_kernel *function;
    unsigned arguments; /* a set of enum arguments */
    struct range range; /* with no local size, Weft chooses one */
};

/* A kernel's launches follow each other. The last must have rows that vectors run along, since
 * that is how target_test.c knows vector code. */
extern const struct trap traps[];
extern const size_t trap_count;
extern const size_t trap_far_word;
