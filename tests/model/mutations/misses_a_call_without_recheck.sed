# A caller leaves a missed call without checking whether the slot is free by now.
# In scheduler/pool/call.c, seen by all_meet_behind_another_job/TWO
/^    call_again(slot);/d
