/* The driver's own threads. */
#pragma once

#include <stdbool.h>

/* Works in the seat until worker_park says that the thread is to end, or it is replaced. */
void worker_run(unsigned seat);

/* For the seat's thread, which is about to block: starts another in its place. Returns false if
 * that fails. */
bool worker_replace(unsigned seat);

/* Sleeps until the seat's thread is unparked, or returns false if the thread is to end. */
bool worker_park(unsigned seat);
