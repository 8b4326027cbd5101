/* Scratch files that lie in memory, and shared objects that are loaded from them. */
#include "base/os/file.h"
#include "base/os/loader.h"
#include "base/os/posix/descriptor.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct scratch_file scratch_file_open(struct bytes contents)
{
    struct scratch_file file = {.descriptor = memfd_create("weft-kernel", MFD_CLOEXEC)};
    if (file.descriptor >= 0 && !descriptor_write(file.descriptor, false, contents)) {
        close(file.descriptor);
        file.descriptor = -1;
    }
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

char *scratch_file_shared_path(const struct scratch_file *file)
{
    char process[16] = ""; /* as /proc numbers it, which may be of another namespace */
    if (file->descriptor < 0 || readlink("/proc/self", process, sizeof process - 1) < 0)
        return NULL;
    return text_format("/proc/%s/fd/%d", process, file->descriptor);
}

void scratch_file_close(const struct scratch_file *file)
{
    close(file->descriptor);
}

/* The loader takes two files with one path for the same object, and descriptors are used again. So
 * a serial number is spelled into the path, in bits that lead nowhere: "//" and "/.". */
static void unique_path(char *path, size_t capacity, int file)
{
    static _Atomic uint64_t serial;
    /* A debugger opens the path too, and must not take it for one of its own descriptors. */
    char process[16] = "self";
    ssize_t length = readlink("/proc/self", process, sizeof process - 1);
    if (length > 0)
        process[length] = '\0';
    char *end = path + snprintf(path, capacity, "/proc/%s/fd", process);
    for (uint64_t bits = atomic_fetch_add(&serial, 1); bits; bits >>= 1)
        end = stpcpy(end, bits & 1 ? "/." : "//");
    snprintf(end, capacity - (size_t)(end - path), "/%d", file);
}

void *loader_open_from_memory(struct bytes contents, const char **cause)
{
    int file = scratch_file_open(contents).descriptor;
    if (file < 0) {
        *cause = strerror(errno);
        return NULL;
    }
    char path[192];
    unique_path(path, sizeof path, file);
    void *handle = loader_open(path, cause);
    close(file);
    return handle;
}
