/* A set of driver threads, by their numbers in the placement. */
#pragma once

#include "base/settings.h"

enum { THREAD_SET_WORDS = MOST_THREADS / 64 };

struct thread_set {
    uint64_t words[THREAD_SET_WORDS];
};

static inline bool thread_set_has(const struct thread_set *set, unsigned thread)
{
    return set->words[thread / 64] >> thread % 64 & 1;
}

static inline void thread_set_add(struct thread_set *set, unsigned thread)
{
    set->words[thread / 64] |= UINT64_C(1) << thread % 64;
}

static inline void thread_set_remove(struct thread_set *set, unsigned thread)
{
    set->words[thread / 64] &= ~(UINT64_C(1) << thread % 64);
}

/* How many members are numbered below `thread`. */
static inline unsigned thread_set_rank(const struct thread_set *set, unsigned thread)
{
    unsigned rank = 0;
    for (unsigned word = 0; word < thread / 64; word++)
        rank += (unsigned)__builtin_popcountll(set->words[word]);
    if (thread % 64)
        rank += (unsigned)__builtin_popcountll(set->words[thread / 64] << (64 - thread % 64));
    return rank;
}

static inline unsigned thread_set_count(const struct thread_set *set)
{
    return thread_set_rank(set, MOST_THREADS);
}
