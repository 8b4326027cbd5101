# A thread that has freed its slot does not look at the queue.
# In scheduler/pool/worker.c, seen by small_jobs_awaited_out_of_order/ONE
s/(!next_look || word == /(word == /
