weft_add_test(scheduler chunk chunk_test.c)
weft_add_threaded_test(scheduler job job_test.c)
