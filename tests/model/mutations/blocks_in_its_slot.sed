# A driver thread that blocks is not replaced.
# In scheduler/pool/host.c, seen by a_job_blocks_in_the_driver/ONE
s/!worker_replace(slot)/true/
