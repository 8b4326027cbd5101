/* The moves of a slot's word. */
#include "scheduler/pool/slot.h"

#include "topology/topology.h"

struct slot slots[MOST_THREADS];

bool slot_set(unsigned slot, uintptr_t old, uintptr_t bits, struct thread_set *sleepers)
{
    do {
        if (old & SLOT_TAKEN)
            return false;
    } while (bits & ~old && !atomic_compare_exchange_strong(&slots[slot].word, &old, old | bits));
    if (bits & ~old & SLOT_AWAKE)
        thread_set_add(sleepers, slot);
    return true;
}

void slots_unpark(const struct thread_set *sleepers)
{
    for (unsigned word = 0; 64 * word < topology_placement()->thread_count; word++)
        for (uint64_t bits = sleepers->words[word]; bits; bits &= bits - 1)
            unpark(&slots[64 * word + (unsigned)__builtin_ctzll(bits)].parking);
}
