# A watcher that is called to a loop does not review the queue.
# In scheduler/pool/worker.c, seen by a_sub_device_awaits_another_job/THREE
s/^    if (word & SLOT_WATCHING)/    if (false)/
