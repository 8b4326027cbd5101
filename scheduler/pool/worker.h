/* The driver's own threads. */
#pragma once

#include <stdbool.h>

/* Works in the seat until worker_park says that the thread is to end. */
void worker_run(unsigned seat);

/* The seat of the calling thread if it is a driver thread, or NO_SEAT. */
unsigned worker_seat(void);

/* Sleeps until the seat's thread is unparked, or returns false if the thread is to end. */
bool worker_park(unsigned seat);
