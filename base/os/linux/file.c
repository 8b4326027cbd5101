/* Files on POSIX calls, with Linux's files in memory. */
#include "base/os/file.h"

#include "base/os/clock.h"
#include "base/os/linux/descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

bool descriptor_read(int descriptor, size_t size, struct buffer *buffer)
{
    char *room = buffer_extend(buffer, size);
    if (!room)
        errno = ENOMEM;
    for (size_t done = 0; room && done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, room + done, size - done));
        if (count == 0)
            errno = EPIPE;
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return room;
}

/* A write past `ulimit -f` does not just fail: its SIGXFSZ ends the process. */
static bool passes_size_limit(int file, size_t size)
{
    struct rlimit limit;
    return !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY &&
           (rlim_t)lseek(file, 0, SEEK_CUR) + size > limit.rlim_cur;
}

bool descriptor_write(int descriptor, bool is_socket, struct bytes bytes)
{
    if (!is_socket && passes_size_limit(descriptor, bytes.size)) {
        errno = EFBIG;
        return false;
    }
    while (bytes.size) {
        ssize_t count =
            TEMP_FAILURE_RETRY(is_socket ? send(descriptor, bytes.data, bytes.size, MSG_NOSIGNAL)
                                         : write(descriptor, bytes.data, bytes.size));
        if (count < 0)
            return false;
        bytes = (struct bytes){bytes.data + count, bytes.size - (size_t)count};
    }
    return true;
}

static uint64_t nanoseconds_of(struct timespec time)
{
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec;
}

struct file_status file_status(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return (struct file_status){.kind = FILE_MISSING};
    uint64_t modified = nanoseconds_of(status.st_mtim), read = nanoseconds_of(status.st_atim);
    enum file_kind kind = S_ISREG(status.st_mode) ? FILE_REGULAR : FILE_OTHER;
    return (struct file_status){S_ISDIR(status.st_mode) ? FILE_FOLDER : kind,
                                (uint64_t)status.st_size, modified,
                                read > modified ? read : modified};
}

static bool read_whole(int file, bool must_be_own, struct buffer *contents)
{
    struct stat status;
    return !fstat(file, &status) && (!must_be_own || status.st_uid == geteuid()) &&
           lseek(file, 0, SEEK_SET) == 0 && descriptor_read(file, (size_t)status.st_size, contents);
}

bool file_read(const char *path, bool must_be_own, struct buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool complete = read_whole(file, must_be_own, contents);
    close(file);
    return complete;
}

static int create_with_folders(char *template, mode_t folder_mode)
{
    int file = mkostemp(template, O_CLOEXEC);
    if (file >= 0 || errno != ENOENT)
        return file;
    for (char *slash = template; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        bool is_refused = mkdir(template, folder_mode) && errno == EACCES;
        *slash = '/';
        if (is_refused)
            return -1;
    }
    memset(template + strlen(template) - 6, 'X', 6);
    return mkostemp(template, O_CLOEXEC);
}

static bool replace(const char *path, struct bytes head, struct bytes tail, bool is_public)
{
    char *draft = text_format("%s-XXXXXX", path);
    if (!draft)
        return false;
    int file = create_with_folders(draft, is_public ? 0755 : 0700);
    bool written = file >= 0 && (!is_public || !fchmod(file, 0644)) &&
                   descriptor_write(file, false, head) && descriptor_write(file, false, tail);
    written = file >= 0 && !close(file) && written && !rename(draft, path);
    int cause = errno;
    if (file >= 0 && !written)
        unlink(draft);
    free(draft);
    errno = cause;
    return written;
}

bool file_replace(const char *path, struct bytes head, struct bytes tail)
{
    return replace(path, head, tail, false);
}

bool file_publish(const char *path, struct bytes head, struct bytes tail)
{
    mode_t previous = umask(0);
    bool written = replace(path, head, tail, true);
    umask(previous);
    return written;
}

bool file_append(const char *path, struct bytes bytes)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return false;
    lseek(file, 0, SEEK_END); /* for the test of the size limit */
    bool is_written = descriptor_write(file, false, bytes);
    return !close(file) && is_written;
}

bool file_remove(const char *path)
{
    if (!unlink(path) || errno == ENOENT)
        return true;
    DIR *listing = errno == EISDIR ? opendir(path) : NULL;
    if (!listing)
        return false;
    int folder = dirfd(listing);
    for (const struct dirent *file; folder >= 0 && (file = readdir(listing));)
        unlinkat(folder, file->d_name, 0);
    closedir(listing);
    return !rmdir(path);
}

void folder_list(const char *path, void (*visit)(const char *name, void *state), void *state)
{
    DIR *listing = opendir(path);
    if (!listing)
        return;
    for (const struct dirent *file; (file = readdir(listing));)
        visit(file->d_name, state);
    closedir(listing);
}

/* On NFS, a file that another machine replaces or removes is gone even while it is mapped, and the
 * next page fault in it is a SIGBUS. */
bool folder_is_private(const char *path)
{
    struct stat status;
    struct statfs system;
    return !stat(path, &status) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
           (statfs(path, &system) || system.f_type != NFS_SUPER_MAGIC);
}

char *path_make_absolute(const char *path)
{
    if (*path == '/')
        return strdup(path);
    char folder[MOST_PATH_BYTES];
    return getcwd(folder, sizeof folder) ? text_format("%s%s%s", folder, *path ? "/" : "", path)
                                         : NULL;
}

char *user_cache_folder(const char *name)
{
    const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    if (caches && *caches == '/')
        return text_format("%s/%s", caches, name);
    return home && *home == '/' ? text_format("%s/.cache/%s", home, name) : NULL;
}

static char *keep_if_program(char *path)
{
    if (path && *path == '/' && !access(path, X_OK))
        return path;
    free(path);
    return NULL;
}

char *program_find(const char *name, const char *first_folder)
{
    if (strchr(name, '/'))
        return keep_if_program(path_make_absolute(name));
    char *path = first_folder ? keep_if_program(text_format("%s/%s", first_folder, name)) : NULL;
    for (const char *folders = secure_getenv("PATH"); !path && folders && *folders;) {
        int length = (int)strcspn(folders, ":");
        path = length ? keep_if_program(text_format("%.*s/%s", length, folders, name)) : NULL;
        folders += length + (folders[length] == ':');
    }
    return path ? path : keep_if_program(text_format("/usr/bin/%s", name));
}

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

bool scratch_file_read(const struct scratch_file *file, struct buffer *contents)
{
    return read_whole(file->descriptor, false, contents);
}

bool scratch_file_take_stdout(const struct scratch_file *file)
{
    return dup2(file->descriptor, STDOUT_FILENO) >= 0;
}

void scratch_file_close(const struct scratch_file *file)
{
    close(file->descriptor);
}

FILE *stream_create(const char *path)
{
    return fopen(path, "we");
}

void stream_discard(FILE *stream)
{
    __fpurge(stream);
}

void stream_lock(FILE *stream)
{
    flockfile(stream);
}

void stream_unlock(FILE *stream)
{
    funlockfile(stream);
}
