/* What shared_object.c needs of the system's loader. A failure gives NULL and a cause. */
#pragma once

#include "base/buffer.h"

/* `path` is absolute, or a name for the system to search for. */
void *loader_open(const char *path, const char **cause);
void *loader_open_from_memory(struct bytes contents, const char **cause);
const void *loader_symbol(void *handle, const char *name);
void loader_close(void *handle);
