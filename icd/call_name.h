/* Finds out which call is failing from the stack, so that calls that succeed pay nothing for it. */
#pragma once

/* The entry point that the application called on this thread, or NULL if the stack does not tell.
 */
const char *call_name(void);
