# A host frees its slot without checking whether that has become a watcher.
# In scheduler/pool/work_queue.c, seen by two_hosts/ONE
s/slot_free(slot, &wakeups)/slot_clear(slot, SLOT_TAKEN)/
