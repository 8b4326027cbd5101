/* LoadLibrary. It needs a file, so code from memory goes through the temporary folder. A loaded DLL
 * cannot be removed: one that is loaded at its process's end stays until the next such load. */
#include "base/os/loader.h"

#include "base/os/lock.h"
#include "base/os/shared_object.h"
#include "base/os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define COPIES "weft-kernels"

static char *own_folder, *copies_folder;

static char *path_of(HMODULE module)
{
    wchar_t path[MOST_PATH_BYTES / 4];
    return GetModuleFileNameW(module, path, ARRAYSIZE(path)) ? narrow_path(path) : NULL;
}

/* The module is pinned, since the driver's threads and exit handlers outlive a FreeLibrary. */
char *shared_object_path_of(const void *address)
{
    HMODULE module;
    const DWORD flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    return GetModuleHandleExW(flags, address, &module) ? path_of(module) : NULL;
}

__attribute__((constructor)) static void find_own_folder(void)
{
    own_folder = shared_object_path_of(&own_folder);
    if (own_folder)
        *strrchr(own_folder, '/') = '\0';
}

const char *shared_object_own_folder(void)
{
    return own_folder ? own_folder : "";
}

/* A damaged file must not raise a dialog in the host. */
void *loader_open(const char *path, const char **cause)
{
    wchar_t *wide = strchr(path, '/') ? wide_path(path) : wide_text(path);
    DWORD mode;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE module = wide ? LoadLibraryW(wide) : NULL;
    *cause = GetLastError() == ERROR_MOD_NOT_FOUND ? "it or a DLL that it needs is missing"
                                                   : "Windows refuses to load it";
    SetThreadErrorMode(mode, NULL);
    free(wide);
    return module;
}

/* Another process may be about to load a file that is new. */
static void remove_if_old(const char *name, void *now)
{
    char *path = text_format("%s/%s", copies_folder, name);
    struct file_status status = path ? file_status(path) : (struct file_status){0};
    if (status.kind == FILE_REGULAR &&
        status.modified + UINT64_C(60) * NANOSECONDS_PER_SECOND < *(uint64_t *)now)
        file_remove(path);
    free(path);
}

static void clear_copies(void)
{
    copies_folder = temporary_path(COPIES);
    if (copies_folder)
        folder_list(copies_folder, remove_if_old, &(uint64_t){time(NULL) * NANOSECONDS_PER_SECOND});
}

void *loader_open_from_memory(struct bytes contents, const char **cause)
{
    static struct once once;
    static atomic_uint serial;
    run_once(&once, clear_copies);
    char *path = copies_folder
                     ? text_format("%s/%lu-%u.dll", copies_folder, GetCurrentProcessId(), ++serial)
                     : NULL;
    bool is_written = path && file_replace(path, contents, (struct bytes){0});
    *cause = strerror(errno);
    void *module = is_written ? loader_open(path, cause) : NULL;
    if (is_written && !module)
        file_remove(path);
    free(path);
    return module;
}

const void *loader_symbol(void *handle, const char *name)
{
    return (const void *)GetProcAddress(handle, name);
}

void loader_close(void *handle)
{
    char *path = path_of(handle), *name = path ? strstr(path, "/" COPIES "/") : NULL;
    FreeLibrary(handle);
    if (name && strstr(name, ".dll"))
        file_remove(path);
    free(path);
}
