/* dlopen and its kin. */
#include "base/os/loader.h"

#include "base/os/shared_object.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static char own_folder[PATH_MAX];

/* The folder is found at load time, since the library's path may be relative to a working folder
 * that changes. */
__attribute__((constructor)) static void find_own_folder(void)
{
    Dl_info self;
    if (!dladdr(own_folder, &self) || !realpath(self.dli_fname, own_folder))
        own_folder[0] = '\0';
    char *slash = strrchr(own_folder, '/');
    if (slash)
        *slash = '\0';
}

const char *shared_object_own_folder(void)
{
    return own_folder;
}

void *loader_open(const char *path, const char **cause)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *cause = dlerror();
    return handle;
}

const void *loader_symbol(void *handle, const char *name)
{
    return dlsym(handle, name);
}

void loader_close(void *handle)
{
    dlclose(handle);
}

char *shared_object_path_of(const void *address)
{
    Dl_info origin;
    return dladdr(address, &origin) ? realpath(origin.dli_fname, NULL) : NULL;
}
