/* The file weft.icd, which holds the library's path. */
#include "base/os/vendors.h"

#include "base/os/posix/publish.h"

#include <string.h>

void vendor_entry_read(struct vendor_entry *entry, const char *prefix)
{
    *entry = (struct vendor_entry){0};
    snprintf(entry->place, sizeof entry->place, "%s/etc/OpenCL/vendors/weft.icd", prefix);
    entry->exists = file_status(entry->place).kind != FILE_MISSING;
    char *library = entry->library;
    FILE *file = fopen(entry->place, "r");
    if (file && fgets(library, sizeof entry->library, file))
        library[strcspn(library, "\r\n")] = '\0';
    if (file)
        fclose(file);
    entry->is_stale = !*library || (*library == '/' && file_status(library).kind == FILE_MISSING);
}

bool vendor_entry_write(const struct vendor_entry *entry, const char *library)
{
    return file_publish(entry->place, (struct bytes){library, strlen(library)},
                        (struct bytes){"\n", 1});
}

bool vendor_entry_remove(const struct vendor_entry *entry)
{
    return remove(entry->place) == 0;
}
