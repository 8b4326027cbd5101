/* What a test sends to guest.c for each launch, before the shared object. The answer is `out`. */
#pragma once

#include "traps.h"
#include "weft/abi.h"

struct guest_launch {
    char name[64];
    uint64_t arguments; /* enum arguments */
    uint64_t object_bytes;
    struct weft_range range;
    uint64_t far_word;
    uint32_t out[TRAP_WORDS], in[TRAP_WORDS], far[2][TRAP_WORDS];
};

/* The argument block of every trap. */
struct trap_block {
    uint32_t *out, *in, *far;
    int32_t n;
};
