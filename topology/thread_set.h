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

static inline void thread_set_join(struct thread_set *set, const struct thread_set *other)
{
    for (unsigned word = 0; word < THREAD_SET_WORDS; word++)
        set->words[word] |= other->words[word];
}

static inline struct thread_set thread_set_minus(const struct thread_set *set,
                                                 const struct thread_set *other)
{
    struct thread_set rest;
    for (unsigned word = 0; word < THREAD_SET_WORDS; word++)
        rest.words[word] = set->words[word] & ~other->words[word];
    return rest;
}

static inline unsigned thread_set_count(const struct thread_set *set)
{
    unsigned count = 0;
    for (unsigned word = 0; word < THREAD_SET_WORDS; word++)
        count += set->words[word] ? (unsigned)__builtin_popcountll(set->words[word]) : 0;
    return count;
}
