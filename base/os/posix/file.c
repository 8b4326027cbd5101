/* Files, folders and streams. */
#include "base/os/file.h"

#include "base/os/clock.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/native.h"
#include "base/os/posix/publish.h"
#include "base/os/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool file_read(const char *path, bool must_be_own, struct buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    bool complete = (!must_be_own || (!fstat(file, &status) && status.st_uid == geteuid())) &&
                    descriptor_read_file(file, contents);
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
    DIR *listing = errno == EISDIR || errno == EPERM ? opendir(path) : NULL;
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

/* A file that another machine replaces or removes is gone even while it is mapped, and the next
 * page fault in it is a SIGBUS. */
bool folder_is_private(const char *path)
{
    struct stat status;
    return !stat(path, &status) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH)) && !native_is_remote(path);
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
    const char *caches = environment_get("XDG_CACHE_HOME"), *home = environment_get("HOME");
    if (caches && *caches == '/')
        return text_format("%s/%s", caches, name);
    return home && *home == '/' ? text_format("%s/%s/%s", home, native_cache_folder, name) : NULL;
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
    for (const char *folders = environment_get("PATH"); !path && folders && *folders;) {
        int length = (int)strcspn(folders, ":");
        path = length ? keep_if_program(text_format("%.*s/%s", length, folders, name)) : NULL;
        folders += length + (folders[length] == ':');
    }
    return path ? path : keep_if_program(text_format("/usr/bin/%s", name));
}

bool scratch_file_read(const struct scratch_file *file, struct buffer *contents)
{
    return descriptor_read_file(file->descriptor, contents);
}

bool scratch_file_take_stdout(const struct scratch_file *file)
{
    return dup2(file->descriptor, STDOUT_FILENO) >= 0;
}

FILE *stream_create(const char *path)
{
    return fopen(path, "we");
}

void stream_discard(FILE *stream)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, fileno(stream));
        close(nowhere);
    }
}

void stream_lock(FILE *stream)
{
    flockfile(stream);
}

void stream_unlock(FILE *stream)
{
    funlockfile(stream);
}

void text_stream_open(struct text_stream *stream)
{
    stream->file = open_memstream(&stream->text, &stream->size);
    if (!stream->file)
        abort();
}

void text_stream_close(struct text_stream *stream)
{
    fclose(stream->file);
}
