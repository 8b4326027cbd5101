/* What a thread sets up around a call of some work: its memory and its floating-point mode. */
#pragma once

#include "scheduler/work.h"

/* The failure of work for which a thread could not get its workspace. */
enum { WORK_OUT_OF_MEMORY = -6 };

/* Runs a part of the work on the calling thread, and leaves that thread's floating-point state as
 * it was. Returns 0 or a failure. */
int workspace_run(const struct work *work, uint64_t first, uint64_t end);

/* Gives the calling thread's workspace back to the system, if it is large. A thread that expects
 * more work keeps more. */
void workspace_trim(bool expects_work);
