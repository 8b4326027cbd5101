# A leader that calls a watcher does not review the queue.
# In scheduler/pool/work_queue.c, seen by a_sub_device_awaits_a_later_job/THREE
s/if (wakeups->took_watcher)/if (false)/
