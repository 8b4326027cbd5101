/* Starts a helper program that the host does not notice: it is no child of the host, raises no
 * SIGCHLD, and inherits no descriptor or signal mask. It leads a new process group. */
#pragma once

#include <stdbool.h>

/* The host's environment as it is now, never freed, for programs that are started while the host
 * may be changing it. NULL when out of memory. */
char **process_copy_environment(void);

/* The program finds one end of a new socket as descriptor `their_number`. Returns the other end, or
 * -1 with the cause in errno. */
int process_start(char *const *command, char *const *environment, int their_number,
                  bool shares_stderr);
