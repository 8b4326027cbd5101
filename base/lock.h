/* A mutex for sections of some tens of nanoseconds, and a place for one thread to sleep. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* It spins a little before it sleeps: waking a thread costs a hundred times such a section. */
#define BRIEF_MUTEX_INITIALIZER PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP

struct parking {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    bool has_permit; /* under `mutex`: set by unpark, cleared by park */
};

#define PARKING_INITIALIZER {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false}

/* Sleeps until unpark has been called, be it before or after this call. */
void park(struct parking *parking);

/* The same, but gives up at `deadline` on the clock of clock.h and then returns false. */
bool park_until(struct parking *parking, uint64_t deadline);

/* The parked thread may free `parking` as soon as it wakes. */
void unpark(struct parking *parking);
