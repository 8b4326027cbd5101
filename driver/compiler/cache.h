/* The kernel cache: checksummed files in one folder, named by their keys. Any number of processes
 * share it without locks. Whatever goes wrong with it is a miss. */
#pragma once

#include "base/digest.h"

/* NULL if the cache is off or has no place. The folder may not exist yet. */
const char *cache_folder(void);

/* Makes the folder if it is missing. Leaves the cause of a failure in errno. */
bool cache_is_writable(void);

/* Fills the empty `contents` and returns true if there is a sound entry. */
bool cache_read(struct digest key, struct buffer *contents);
bool cache_write(struct digest key, struct bytes contents);

/* Writes a source file for debuggers, unless it is there. Its folder is named like an entry, and
 * leaves the cache like one. */
void cache_keep_source(const char *path, struct bytes text);

/* The path, to free, of a file that starts with the entry's contents. NULL where another user could
 * put something else there, or another machine take it away. */
char *cache_trusted_path(struct digest key);

/* Removes the entries that were used least recently until the rest take at most `most_bytes`, and
 * returns what they take. */
uint64_t cache_trim(uint64_t most_bytes);

/* Checks a file's bytes, and gives the part of them that was stored under `key`. */
bool cache_unwrap(struct digest key, struct bytes file, struct bytes *contents);
