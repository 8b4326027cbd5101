/* The driver's own threads. */
#pragma once

#include "scheduler/pool/assignment.h"

/* Starts a thread in place of the slot's own, which is about to block. False if that fails. */
bool worker_replace(unsigned slot);

/* Sets the calling thread's hold, for its waits to find. False when out of memory. */
bool hold_set(struct hold *hold);
