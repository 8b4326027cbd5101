/* The system's loader, as Weft's own threads may use it. A host holds its lock during a library's
 * constructors and destructors, and may wait for a launch there. */
#pragma once

#include <stdbool.h>

/* In nanoseconds. */
enum { LOADER_PATIENCE = 250000000 };

/* Around each use. A fork waits, so that its child does not find the loader at work. */
void loader_enter(void);
void loader_leave(void);

/* Returns once the lock has been free for this thread. */
void loader_pass(void);

/* Whether threads have been inside for longer than LOADER_PATIENCE. */
bool loader_is_stuck(void);
