/* A machine in simulated time. Each thread has its own CPU, cache and clock, and the thread whose
 * clock is earliest runs. */
#pragma once

#include "tests/support/virtual/virtual.h"

/* In nanoseconds. */
enum {
    TRANSFER_TIME = 150, /* of a cache line between any two CPUs */
    CLOCK_TIME = 25,     /* to read the clock */
    SYSTEM_CALL_TIME = 5000,
    WAKING_TIME = 40000, /* from that call until the woken thread runs */
};

/* How many prefetches and plain stores of one CPU may be under way at once. */
extern unsigned machine_overlap;

/* Runs `host` on the first CPU, and the threads that it starts, until it returns. */
void machine_run(void *(*host)(void *));

/* For the running thread. */
uint64_t machine_time(void);
void machine_spend(uint64_t nanoseconds);

/* Since the last call: the most threads that wrote one line, and all lines moved. */
struct traffic {
    unsigned most_writers;
    uint64_t transfers;
};

struct traffic machine_traffic(void);
