# A call that finds its slot taken leaves no mark.
# In scheduler/pool/slot.c, seen by all_meet_behind_another_job/TWO
s/SLOT_TAKEN ? SLOT_WATCHING : call/SLOT_TAKEN ? 0 : call/
