# A thread whose time is up ends without checking for a new holder.
# In scheduler/pool/worker.c, seen by threads_end_and_start_again/ONE
s/bool is_ending = .*/bool is_ending = true;/
