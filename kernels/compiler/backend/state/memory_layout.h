/* Where a kernel's data lies in the memory that the driver lends it (weft/abi.h). Sizes are in
 * bytes, and only grow. */
#pragma once

#include "kernels/compiler/ir/arena.h"
#include "kernels/compiler/ir/ir.h"
#include "weft/check.h"

/* A local or program-scope variable that has been given its offset. */
struct placed_variable {
    const char *symbol;
    uint64_t offset, bytes;
    unsigned space;
};

/* A thread's own copy of a buffer that the kernel only counts into. Or else a table that is filled
 * in the same way before each chunk, and dropped after it. */
struct counters {
    bool is_dropped;
    LLVMAtomicRMWBinOp operation;
    LLVMAtomicOrdering ordering; /* relaxed, unless a count asks for more */
    LLVMValueRef identity;       /* the operand that changes nothing */
    uint32_t argument_offset;
    uint64_t bytes, distance; /* the latter from its start to that of local memory */
};

struct memory_layout {
    uint64_t argument_bytes;
    struct map variables;         /* program-scope variable -> uint64_t *, its offset */
    struct list placed_variables; /* struct placed_variable */
    uint64_t local_bytes, local_alignment;
    struct list counters; /* struct counters, which lie just before local memory */
    uint64_t counter_bytes;
    uint64_t private_bytes, private_alignment; /* of one work-item */
    uint64_t state_bytes;                      /* that the whole group keeps across a barrier */
    struct weft_shadows shadows;
};
