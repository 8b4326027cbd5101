/* Loads the driver as a loader would, from the folder that the command's run path names. */
#include "cli/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

bool library_open(struct library *library)
{
    void *handle = dlopen("libweft.so", RTLD_NOW);
    void *list_platforms = handle ? dlsym(handle, "clIcdGetPlatformIDsKHR") : NULL;
    if (!list_platforms) {
        fprintf(stderr, "weft: cannot load the driver: %s\n", dlerror());
        return false;
    }
    Dl_info origin;
    if (!dladdr(list_platforms, &origin) || !realpath(origin.dli_fname, library->path)) {
        perror("weft: cannot tell where the driver is");
        return false;
    }
    ((clIcdGetPlatformIDsKHR_fn)list_platforms)(1, &library->platform, NULL);
    library->api = *(const cl_icd_dispatch **)library->platform;
    return true;
}
