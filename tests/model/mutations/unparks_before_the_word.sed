# A thread is unparked before its word says so, and not after.
# In scheduler/pool/slot.c, seen by small_jobs_left_alone/ONE
/if (!atomic_compare_exchange_strong(&slots\[slot\].word, old, new))/i\
    if (new & ~*old & SLOT_AWAKE) unpark(&slots[slot].parking);
/has_sleepers = true/d
