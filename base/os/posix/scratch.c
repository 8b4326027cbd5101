/* Scratch files in the user's temporary folder, and shared objects that are loaded from them. */
#include "base/os/file.h"
#include "base/os/loader.h"
#include "base/os/posix/descriptor.h"
#include "base/os/system.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct scratch_file scratch_file_open(struct bytes contents)
{
    struct scratch_file file;
    const char *folder = environment_get("TMPDIR");
    snprintf(file.path, sizeof file.path, "%s/weft-XXXXXX",
             folder && *folder == '/' ? folder : "/tmp");
    file.descriptor = mkostemp(file.path, O_CLOEXEC);
    if (file.descriptor >= 0 && !descriptor_write(file.descriptor, false, contents)) {
        scratch_file_close(&file);
        file.descriptor = -1;
    }
    return file;
}

char *scratch_file_shared_path(const struct scratch_file *file)
{
    return file->descriptor < 0 ? NULL : strdup(file->path);
}

void scratch_file_close(const struct scratch_file *file)
{
    if (file->descriptor >= 0) {
        unlink(file->path);
        close(file->descriptor);
    }
}

void *loader_open_from_memory(struct bytes contents, const char **cause)
{
    struct scratch_file file = scratch_file_open(contents);
    *cause = strerror(errno);
    void *handle = file.descriptor < 0 ? NULL : loader_open(file.path, cause);
    scratch_file_close(&file);
    return handle;
}
