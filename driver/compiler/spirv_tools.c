/* Finds the tools by name, without running them. A translator's name ends in its LLVM version. */
#include "driver/compiler/spirv_tools.h"

#include "base/log.h"
#include "base/os/file.h"
#include "base/os/lock.h"
#include "base/os/shared_object.h"
#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    OLDEST_VERSION = 15,
    NEWEST_VERSION = 22,   /* the compiler cannot read the bitcode of a later LLVM */
    COMPLETE_VERSION = 19, /* the first that is known to translate all of SPIR-V 1.4 */
};

static struct spirv_tools tools;

static char *find_translator(const char *own_folder)
{
    const char *chosen = settings()->spirv_translator;
    char *path = chosen ? program_find(chosen, own_folder) : NULL;
    if (chosen && !path)
        log_warning("WEFT_SPIRV_TRANSLATOR=%s is not a program; using the default", chosen);
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION && !path; version--) {
        char name[32];
        snprintf(name, sizeof name, "llvm-spirv-%d", version);
        path = program_find(name, own_folder);
    }
    return path ? path : program_find("llvm-spirv", own_folder);
}

static void find_tools(void)
{
    char *own_folder = text_format("%s/spirv/bin", shared_object_own_folder());
    char *translator = find_translator(own_folder);
    if (translator) {
        const char *name = strrchr(translator, '/');
        tools.translator = translator;
        char *beside = text_format("%.*s", (int)(name - translator), translator);
        tools.validator = program_find("spirv-val", beside);
        free(beside);
        tools.are_installed = true;
        tools.are_complete =
            strtol(name + strcspn(name, "0123456789"), NULL, 10) >= COMPLETE_VERSION;
    }
    free(own_folder);
}

const struct spirv_tools *spirv_tools(void)
{
    static struct once once;
    run_once(&once, find_tools);
    return &tools;
}
