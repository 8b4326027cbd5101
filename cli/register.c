/* weft register, weft unregister */
#include "base/os/file.h"
#include "base/os/system.h"
#include "base/os/vendors.h"
#include "cli/commands.h"
#include "cli/library.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct registration {
    struct vendor_entry entry;
    struct library library;
    bool is_current; /* the entry names this library */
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

/* The entry of another installation that still exists belongs to that, or to its package. */
static int look_up(const char *command, char **arguments, struct registration *registration)
{
    const char *prefix;
    int status = choose_prefix(command, arguments, &prefix);
    if (status != EXIT_SUCCESS)
        return status;
    char records[MOST_PATH_BYTES];
    snprintf(records, sizeof records, "%s/conda-meta", prefix);
    if (*prefix && file_status(records).kind != FILE_FOLDER) {
        fprintf(stderr, "weft: %s is no conda environment\n", prefix);
        return EXIT_FAILURE;
    }
    if (!library_open(&registration->library))
        return EXIT_FAILURE;
    struct vendor_entry *entry = &registration->entry;
    vendor_entry_read(entry, prefix);
    registration->is_current = strcmp(entry->library, registration->library.path) == 0;
    if (registration->is_current || entry->is_stale)
        return EXIT_SUCCESS;
    fprintf(stderr, "weft: %s names %s: unregister or uninstall that, or delete the entry\n",
            entry->place, entry->library);
    return EXIT_FAILURE;
}

static int report_failure(const char *verb, const char *path)
{
    int cause = errno;
    fprintf(stderr, "weft: cannot %s %s: %s\n", verb, path, strerror(cause));
    if (cause == EACCES)
        fputs("Without an administrator's rights, use a conda environment of your own, or `weft "
              "run`.\n",
              stderr);
    return EXIT_FAILURE;
}

int register_command(char **arguments)
{
    struct registration registration;
    int status = look_up("register", arguments, &registration);
    if (status != EXIT_SUCCESS)
        return status;
    const struct vendor_entry *entry = &registration.entry;
    if (!registration.is_current && !vendor_entry_write(entry, registration.library.path))
        return report_failure("write", entry->place);
    printf("%s names %s\n", entry->place, registration.library.path);
    return EXIT_SUCCESS;
}

int unregister_command(char **arguments)
{
    struct registration registration;
    int status = look_up("unregister", arguments, &registration);
    if (status != EXIT_SUCCESS)
        return status;
    const struct vendor_entry *entry = &registration.entry;
    if (entry->exists && !vendor_entry_remove(entry))
        return report_failure("remove", entry->place);
    printf(entry->exists ? "Removed %s\n" : "There is no entry at %s\n", entry->place);
    return EXIT_SUCCESS;
}
