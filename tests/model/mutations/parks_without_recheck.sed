# A thread parks without checking that its word is still what it read.
# In scheduler/pool/worker.c, seen by small_jobs_left_alone/ONE
s/slot_change(slot, word, word - step)/(atomic_fetch_and(\&slots[slot].word, ~step), true)/
