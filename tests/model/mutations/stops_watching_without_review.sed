# A watcher stops watching without a review of the queue.
# In scheduler/pool/worker.c, seen by small_jobs_left_alone/ONE
s/if (step == SLOT_WATCHING)/if (false)/
