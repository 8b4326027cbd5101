/* The driver's own threads. */
#pragma once

#include <stdbool.h>

/* Works in the slot until worker_park says that the thread is to end, or it is replaced. */
void worker_run(unsigned slot);

/* Starts a thread in place of the slot's own, which is about to block. Returns false if that fails.
 */
bool worker_replace(unsigned slot);

/* Sleeps until the slot's thread is unparked, or returns false if the thread is to end. */
bool worker_park(unsigned slot);
