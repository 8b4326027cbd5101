/* Which form an instruction takes in vector code. The widener emits what is chosen here, and the
 * cost model prices the same. */
#pragma once

#include "kernels/compiler/backend/analysis/accesses.h"
#include "kernels/compiler/backend/analysis/combiners.h"

enum { MOST_VECTOR_OPERANDS = 32 };

/* Whether an instruction that is not strided has a vector form, or else runs lane by lane. */
bool has_vector_form(const struct shapes *shapes, LLVMValueRef instruction);
/* NULL unless an atomic operation is made once for the tile, with its lanes' operands combined. */
const struct atomic *combined_atomic(const struct shapes *shapes, LLVMValueRef instruction);

enum form {
    FORM_NONE,
    FORM_SCALAR,     /* one access for each row */
    FORM_VECTOR,     /* one for each register, with no mask */
    FORM_PADDED,     /* the same for inactive lanes too: a store loads, blends and writes back */
    FORM_MASKED,     /* the same under a mask */
    FORM_TRANSPOSED, /* loads or stores of whole structures, and shuffles */
    FORM_MASKED_TRANSPOSED, /* the same under a mask */
    FORM_GATHER,            /* the CPU's gather or scatter, for each field */
    FORM_EVERY_LANE,        /* an access for each lane, where inactive ones repeat a harmless one */
    FORM_LANE_LOOP,         /* a loop over the active lanes */
    FORM_SHUFFLED,          /* short loads in a fixed pattern, and a shuffle */
    FORM_TABLE,             /* permutations of registers */
};

/* Where an access has both forms, a test chooses between them. */
struct forms {
    enum form fast;    /* if its guard holds and, with `needs_all_lanes`, every lane is on */
    enum form general; /* otherwise */
    bool needs_all_lanes;
};

/* `is_full` says that every lane is known to be on. */
struct forms forms_of(const struct shapes *shapes, const struct access *access, bool is_full);
/* Whether the lanes beside an active one may be read and written back. */
bool access_is_padded(const struct shapes *shapes, const struct access *access);
