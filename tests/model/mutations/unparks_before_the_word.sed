# A thread is unparked before its word says so, and not after.
# In scheduler/pool/slot.c, seen by small_jobs_left_alone/ONE
s/^    do {/    if (bits \& ~old \& SLOT_AWAKE) unpark(\&slots[slot].parking);\n&/
s/thread_set_add(sleepers, slot)/(void)sleepers/
