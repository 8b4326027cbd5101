/* The words that a trap starts from, and those that it must leave, wherever it runs. */
#pragma once

#include "traps.h"

struct trap_words {
    uint32_t in[TRAP_WORDS], before[TRAP_WORDS], expected[TRAP_WORDS];
};

size_t trap_far_bytes(void);
/* Memory for `far`, to unmap. Two of its pages are used, and the others take no memory. */
uint32_t *trap_map_far(void);

void trap_words_init(struct trap_words *words, const struct trap *trap, enum arguments arguments,
                     uint32_t *far);
void trap_words_check(const struct trap_words *words, const struct trap *trap,
                      enum arguments arguments, const uint32_t *actual);
