/* The loader's key in the registry has a value for each driver: its name is the DLL's path, and its
 * data a zero. */
#include "base/os/vendors.h"

#include "base/os/system.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

#define KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"

void vendor_entry_read(struct vendor_entry *entry, const char *prefix)
{
    (void)prefix;
    *entry = (struct vendor_entry){.place = "HKEY_LOCAL_MACHINE\\" KEY, .is_stale = true};
    HKEY key;
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, L"" KEY, 0, KEY_READ, &key))
        return;
    wchar_t name[MOST_PATH_BYTES / 4];
    for (DWORD i = 0; !entry->exists && !RegEnumValueW(key, i, name, &(DWORD){ARRAYSIZE(name)},
                                                       NULL, NULL, NULL, NULL);
         i++) {
        char *path = narrow_path(name), *slash = path ? strrchr(path, '/') : NULL;
        entry->exists = slash && !_stricmp(slash + 1, system_names.driver);
        if (entry->exists) {
            snprintf(entry->library, sizeof entry->library, "%s", path);
            entry->is_stale = file_status(path).kind == FILE_MISSING;
        }
        free(path);
    }
    RegCloseKey(key);
}

static bool change(const char *library, bool is_adding)
{
    wchar_t *name = wide_path(library);
    const DWORD zero = 0;
    LSTATUS error = !name       ? ERROR_OUTOFMEMORY
                    : is_adding ? RegSetKeyValueW(HKEY_LOCAL_MACHINE, L"" KEY, name, REG_DWORD,
                                                  &zero, sizeof zero)
                                : RegDeleteKeyValueW(HKEY_LOCAL_MACHINE, L"" KEY, name);
    free(name);
    SetLastError(error);
    return succeeded(!error);
}

bool vendor_entry_write(const struct vendor_entry *entry, const char *library)
{
    return (!entry->exists || vendor_entry_remove(entry)) && change(library, true);
}

bool vendor_entry_remove(const struct vendor_entry *entry)
{
    return change(entry->library, false);
}
