/* Finds the tools by name, without running them. A translator's name ends in its LLVM version. */
#include "driver/compiler/spirv_tools.h"

#include "base/log.h"
#include "base/settings.h"
#include "base/shared_object.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    OLDEST_VERSION = 15,
    NEWEST_VERSION = 22,   /* the compiler cannot read the bitcode of a later LLVM */
    COMPLETE_VERSION = 19, /* the first that is known to translate all of SPIR-V 1.4 */
};

static struct spirv_tools tools;

/* The absolute path of a program in the first `length` characters of `folder`, to free; or NULL. */
static char *program_in(const char *folder, size_t length, const char *name)
{
    char *path = NULL;
    if (*folder != '/' || asprintf(&path, "%.*s/%s", (int)length, folder, name) < 0)
        return NULL;
    if (!access(path, X_OK))
        return path;
    free(path);
    return NULL;
}

/* `folders` has colons between them. */
static char *find_program(const char *folders, const char *name)
{
    char *path = NULL;
    while (!path && *folders) {
        size_t length = strcspn(folders, ":");
        path = program_in(folders, length, name);
        folders += length + (folders[length] == ':');
    }
    return path;
}

static char *find_chosen(const char *folders, const char *chosen)
{
    if (!strchr(chosen, '/'))
        return find_program(folders, chosen);
    if (access(chosen, X_OK) != 0)
        return NULL;
    return *chosen == '/' ? strdup(chosen) : realpath(chosen, NULL);
}

static char *find_translator(const char *folders)
{
    const char *chosen = settings()->spirv_translator;
    char *path = chosen ? find_chosen(folders, chosen) : NULL;
    if (chosen && !path)
        log_warning("WEFT_SPIRV_TRANSLATOR=%s is not a program; using the default", chosen);
    for (int version = NEWEST_VERSION; version >= OLDEST_VERSION && !path; version--) {
        char name[32];
        snprintf(name, sizeof name, "llvm-spirv-%d", version);
        path = find_program(folders, name);
    }
    return path ? path : find_program(folders, "llvm-spirv");
}

static void find_tools(void)
{
    const char *search_path = secure_getenv("PATH");
    char *folders = NULL;
    if (asprintf(&folders, "%s/spirv/bin:%s:/usr/bin", shared_object_own_folder(),
                 search_path ? search_path : "") < 0)
        return;
    char *translator = find_translator(folders);
    if (translator) {
        const char *name = strrchr(translator, '/');
        tools.translator = translator;
        tools.validator = program_in(translator, (size_t)(name - translator), "spirv-val");
        if (!tools.validator)
            tools.validator = find_program(folders, "spirv-val");
        tools.are_installed = true;
        bool is_complete = strtol(name + strcspn(name, "0123456789"), NULL, 10) >= COMPLETE_VERSION;
        tools.newest_minor = is_complete ? 4 : 3;
        tools.are_complete = is_complete;
    }
    free(folders);
}

const struct spirv_tools *spirv_tools(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_tools);
    return &tools;
}
