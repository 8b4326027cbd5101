/* Starts a helper program that the host does not notice: it is no child of the host, raises no
 * SIGCHLD, and inherits no descriptor or signal mask. It leads a new process group. */
#pragma once

#include <stdbool.h>

/* The program finds one end of a new socket as descriptor `their_number`. Returns the other end, or
 * -1 with the cause in errno. */
int process_start(char *const *command, int their_number, bool shares_stderr);
