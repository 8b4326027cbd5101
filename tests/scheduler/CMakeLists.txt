weft_add_tests(scheduler)
weft_add_threaded_runs(scheduler/job)
