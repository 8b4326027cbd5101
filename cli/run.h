/* What the commands that run a program share. */
#pragma once

#include <stdbool.h>

/* As env(1) has them. */
enum { EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* Makes Weft the only driver of the programs that this process starts. Says on stderr why, if it
 * fails. */
bool select_weft(void);

/* Says that a program could not be started for the cause in errno, and returns the exit status. */
int cannot_run(const char *program);
