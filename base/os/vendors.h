/* Weft's entry in a list of drivers that OpenCL's loaders read. Failures leave their cause in
 * errno.
 */
#pragma once

#include "base/os/file.h"

struct vendor_entry {
    char place[MOST_PATH_BYTES];   /* a file or a key of the registry, as users know it */
    char library[MOST_PATH_BYTES]; /* that it names */
    bool exists;
    bool is_stale; /* the library is known to be gone */
};

/* `prefix` is a conda environment, or "" for the system. Windows has only the system's list. */
void vendor_entry_read(struct vendor_entry *entry, const char *prefix);

/* These take an entry that has been read. */
bool vendor_entry_write(const struct vendor_entry *entry, const char *library);
bool vendor_entry_remove(const struct vendor_entry *entry);
