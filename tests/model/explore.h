/* Explores every way in which a few threads can run the pool's code. */
#pragma once

#include "tests/support/virtual/virtual.h"

/* Runs `host` as the first thread, under every schedule with at most `preemptions` switches away
 * from a thread that could go on and does not spin; UNBOUNDED allows all. Returns the number of
 * states, or ends the process with a report if some state cannot reach the end. */
enum { UNBOUNDED = 255 };
uint64_t explore(void *(*host)(void *), unsigned preemptions);

/* The rest is for the explored threads. */

/* Starts another host, on the CPU of `slot`. The run is over when all hosts have returned, all
 * driver threads sleep or have ended, and the heap is empty. */
void model_start_host(void *(*host)(void *), unsigned slot);

/* Blocks, without the pool's knowledge, until the word is 0. */
void model_await_zero(const uint64_t *word);

_Noreturn void model_fail(const char *fault);
