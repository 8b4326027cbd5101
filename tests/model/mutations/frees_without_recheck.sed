# A host frees its slot without checking whether the queue has use for it.
# In scheduler/pool/work_queue.c, seen by two_hosts/ONE
/^void work_queue_vacate/,/^}/s/work_queue_review();//
