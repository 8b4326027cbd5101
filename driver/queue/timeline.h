/* Times commands for WEFT_TRACE and WEFT_LOG=profile. It wraps a command's work in work that reads
 * the clock, so the graph and the scheduler know nothing of it, and pay nothing while it is off. */
#pragma once

#include "driver/queue/event.h"

bool timeline_is_on(void);

/* Times an event that is not yet in the graph. Without memory, the command goes untimed. */
void timeline_follow(cl_event event, struct wait_list waits);
/* Takes note of the work that a prelude has made. */
void timeline_renew(cl_event event);
