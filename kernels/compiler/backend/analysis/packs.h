/* Keeps the components of vector types in the order of memory. A pack is one instruction for each
 * field of a structure, all doing the same. Where packs lead from loads to stores and nothing else
 * looks at their values, no transposition is needed: the registers of a pack's members, end to end,
 * hold the structures of a part's work-items. */
#pragma once

#include "kernels/compiler/backend/analysis/accesses.h"

/* An operand of a pack that is no pack: one value for all members, or one for each that is the same
 * along a row. */
struct outside_operand {
    LLVMUseRef use;
    LLVMValueRef values[MOST_FIELDS];
    unsigned length, member;
    bool is_shared;
};

/* Whether structures that are moved one at a time need no padding in a register. */
static inline bool access_fills_pieces(const struct access *access)
{
    return !(access->length & (access->length - 1)) &&
           access->length * access->bytes >= sizeof(uint32_t);
}

/* Sets `is_packed` in the accesses where that saves shuffles. Returns a map from each such use by a
 * member to its struct outside_operand. */
struct map find_packs(const struct shapes *shapes, const struct map *accesses);
