/* Shared objects, through the system's loader so that debuggers and profilers see them.
 *
 * The loader holds its lock while a library's constructor runs, and that constructor may be waiting
 * for a driver thread. So only shared_object_retire may be called on one that the host cannot do
 * without, or under a driver lock. */
#pragma once

#include "base/buffer.h"

struct shared_object;

/* Loads the file at `path`. If that is NULL or fails, loads the same `contents` from memory.
 * Returns NULL and a cause, good until this thread's next load, on failure. */
struct shared_object *shared_object_load(const char *path, struct bytes contents,
                                         const char **cause);
/* Loads a library by its name, as the system finds it, for good. */
struct shared_object *shared_object_find(const char *name, const char **cause);

const void *shared_object_symbol(struct shared_object *object, const char *name);

/* The object is unloaded by the next load or shared_object_unload_retired. */
void shared_object_retire(struct shared_object *object);
void shared_object_unload_retired(void);

/* The folder that holds the driver's own file, without a final slash. */
const char *shared_object_own_folder(void);

/* The absolute path of the file that holds `address`, to free; or NULL. */
char *shared_object_path_of(const void *address);
