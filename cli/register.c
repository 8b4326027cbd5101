/* weft register, weft unregister */
#include "base/os/file.h"
#include "base/os/system.h"
#include "cli/commands.h"
#include "cli/library.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a loader's weft.icd names. */
enum entry { ENTRY_NONE, ENTRY_THIS, ENTRY_GONE, ENTRY_OTHER };

struct registration {
    char path[MOST_PATH_BYTES];
    char named[MOST_PATH_BYTES];
    enum entry entry;
    struct library library;
};

/* The folder under which the chosen loader has its etc/. Returns the exit status. */
static int choose_prefix(const char *command, char **arguments, const char **prefix)
{
    const char *active = environment_get("CONDA_PREFIX"), *option = arguments[0];
    *prefix = active ? active : "";
    if (!option)
        return EXIT_SUCCESS;
    bool is_conda = strcmp(option, "--conda") == 0;
    if (!is_conda && strcmp(option, "--system") != 0)
        return usage_error("%s does not take '%s'", command, option);
    const char *given = is_conda ? arguments[1] : NULL, *excess = arguments[given ? 2 : 1];
    if (excess)
        return usage_error("%s does not take '%s'", command, excess);
    *prefix = !is_conda ? "" : given ? given : *prefix;
    if (is_conda && !**prefix)
        return usage_error("no conda environment is active: give its folder after --conda");
    return EXIT_SUCCESS;
}

static enum entry read_entry(struct registration *registration)
{
    char *named = registration->named;
    FILE *file = fopen(registration->path, "r");
    if (!file)
        return ENTRY_NONE;
    if (!fgets(named, sizeof registration->named, file))
        *named = '\0';
    fclose(file);
    named[strcspn(named, "\r\n")] = '\0';
    if (strcmp(named, registration->library.path) == 0)
        return ENTRY_THIS;
    return !*named || (*named == '/' && file_status(named).kind == FILE_MISSING) ? ENTRY_GONE
                                                                                 : ENTRY_OTHER;
}

/* The file of another installation that still exists belongs to that, or to its package. */
static int look_up(const char *command, char **arguments, struct registration *registration)
{
    const char *prefix;
    int status = choose_prefix(command, arguments, &prefix);
    if (status != EXIT_SUCCESS)
        return status;
    snprintf(registration->path, sizeof registration->path, "%s/conda-meta", prefix);
    if (*prefix && file_status(registration->path).kind != FILE_FOLDER) {
        fprintf(stderr, "weft: %s is no conda environment\n", prefix);
        return EXIT_FAILURE;
    }
    if (!library_open(&registration->library))
        return EXIT_FAILURE;
    snprintf(registration->path, sizeof registration->path, "%s/etc/OpenCL/vendors/weft.icd",
             prefix);
    registration->entry = read_entry(registration);
    if (registration->entry != ENTRY_OTHER)
        return EXIT_SUCCESS;
    fprintf(stderr, "weft: %s names %s: unregister or uninstall that, or delete the file\n",
            registration->path, registration->named);
    return EXIT_FAILURE;
}

static int report_failure(const char *verb, const char *path)
{
    int cause = errno;
    fprintf(stderr, "weft: cannot %s %s: %s\n", verb, path, strerror(cause));
    if (cause == EACCES)
        fputs("Without root, use a conda environment of your own, or `weft run`.\n", stderr);
    return EXIT_FAILURE;
}

int register_command(char **arguments)
{
    struct registration registration;
    int status = look_up("register", arguments, &registration);
    if (status != EXIT_SUCCESS)
        return status;
    const char *library = registration.library.path;
    if (registration.entry != ENTRY_THIS &&
        !file_publish(registration.path, (struct bytes){library, strlen(library)},
                      (struct bytes){"\n", 1}))
        return report_failure("write", registration.path);
    printf("%s names %s\n", registration.path, library);
    return EXIT_SUCCESS;
}

int unregister_command(char **arguments)
{
    struct registration registration;
    int status = look_up("unregister", arguments, &registration);
    if (status != EXIT_SUCCESS)
        return status;
    bool is_there = file_status(registration.path).kind != FILE_MISSING;
    if (is_there && remove(registration.path) != 0)
        return report_failure("remove", registration.path);
    printf(is_there ? "Removed %s\n" : "There is no %s\n", registration.path);
    return EXIT_SUCCESS;
}
