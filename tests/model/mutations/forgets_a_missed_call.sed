# A call that finds its slot taken leaves no mark.
# In scheduler/pool/call.c, seen by all_meet_behind_another_job/TWO
s/^    call_later(loop, slot);/    parallel_for_release(loop, slot);/
