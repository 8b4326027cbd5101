/* Loads the driver as a loader would, from the folder that the command's run path names. */
#include "cli/library.h"

#include "base/os/file.h"
#include "base/os/shared_object.h"
#include "base/os/system.h"

#include <stdio.h>
#include <string.h>

bool library_open(struct library *library)
{
    const char *cause = NULL;
    struct shared_object *object = shared_object_find(system_names.driver, &cause);
    const void *list_platforms =
        object ? shared_object_symbol(object, "clIcdGetPlatformIDsKHR") : NULL;
    library->path = list_platforms ? shared_object_path_of(list_platforms) : NULL;
    if (!library->path) {
        fprintf(stderr, "weft: cannot load the driver: %s\n",
                object ? "it is no OpenCL driver" : cause);
        return false;
    }
    ((clIcdGetPlatformIDsKHR_fn)list_platforms)(1, &library->platform, NULL);
    library->api = *(const cl_icd_dispatch **)library->platform;
    return true;
}

const char *library_loader_folder(const struct library *library)
{
    static char folder[MOST_PATH_BYTES];
    snprintf(folder, sizeof folder, "%.*s/loader",
             (int)(strrchr(library->path, '/') - library->path), library->path);
    return file_status(folder).kind == FILE_FOLDER ? folder : NULL;
}
