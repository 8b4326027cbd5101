/* weft run */
#include "cli/run.h"

#include "base/os/process.h"
#include "base/os/shared_object.h"
#include "base/os/system.h"
#include "cli/commands.h"
#include "cli/library.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void supply_missing_loader(const struct library *library)
{
    const char *folder = library_loader_folder(library);
    if (!folder || shared_object_find(system_names.loader, &(const char *){NULL}))
        return;
    const char *others = environment_get("LD_LIBRARY_PATH");
    char *folders = others && *others ? text_format("%s:%s", others, folder) : NULL;
    environment_set("LD_LIBRARY_PATH", folders ? folders : folder);
    free(folders);
}

bool select_weft(void)
{
    struct library library;
    if (!library_open(&library))
        return false;
    /* ocl-icd loads just the library that the first names. Khronos's loader, which some programs
     * bring along, finds no folder of drivers there and loads the second. */
    environment_set("OCL_ICD_VENDORS", library.path);
    environment_set("OCL_ICD_FILENAMES", library.path);
    /* Intel's builds of DPC++ hide other vendors' drivers unless this list is set. */
    if (!getenv("SYCL_DEVICE_ALLOWLIST"))
        environment_set("SYCL_DEVICE_ALLOWLIST", "");
    supply_missing_loader(&library);
    return true;
}

int cannot_run(const char *program)
{
    int cause = errno;
    fprintf(stderr, "weft: cannot run %s: %s\n", program, strerror(cause));
    return cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int run_command(char **arguments)
{
    if (arguments[0] && strcmp(arguments[0], "--") == 0)
        arguments++;
    if (!arguments[0])
        return usage_error("run needs a program");
    if (!select_weft())
        return EXIT_OWN_FAILURE;
    process_become(arguments);
    return cannot_run(arguments[0]);
}
