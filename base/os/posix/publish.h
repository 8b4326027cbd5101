#pragma once

#include "base/buffer.h"

/* As file_replace, but every user can read the file and the new folders. It changes the process's
 * umask for a moment, so it is not for a library. */
bool file_publish(const char *path, struct bytes head, struct bytes tail);
