/* Files and folders. A DLL that some process has loaded can be renamed, but neither removed nor
 * replaced. */
#include "base/os/system.h"
#include "base/os/windows/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static uint64_t nanoseconds_of(FILETIME time)
{
    const uint64_t unix_epoch = 116444736000000000;
    return (((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) - unix_epoch) * 100;
}

struct file_status file_status(const char *path)
{
    WIN32_FILE_ATTRIBUTE_DATA data;
    wchar_t *wide = wide_path(path);
    bool exists = wide && succeeded(GetFileAttributesExW(wide, GetFileExInfoStandard, &data));
    free(wide);
    if (!exists)
        return (struct file_status){.kind = FILE_MISSING};
    uint64_t modified = nanoseconds_of(data.ftLastWriteTime),
             read = nanoseconds_of(data.ftLastAccessTime);
    return (struct file_status){data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER
                                                                                 : FILE_REGULAR,
                                (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow, modified,
                                read > modified ? read : modified};
}

bool file_read(const char *path, bool must_be_own, struct buffer *contents)
{
    HANDLE file = handle_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    bool complete =
        file && (!must_be_own || handle_is_own(file, false)) && handle_read_file(file, contents);
    handle_close(file);
    return complete;
}

static void create_folders_of(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        wchar_t *folder = wide_path(path);
        if (folder)
            CreateDirectoryW(folder, NULL);
        free(folder);
        *slash = '/';
    }
}

static bool move(const char *from, const char *to)
{
    wchar_t *source = wide_path(from), *target = wide_path(to);
    bool is_moved =
        source && target && succeeded(MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING));
    free(source);
    free(target);
    return is_moved;
}

/* A file in use that is moved aside may stay behind, like a draft. */
static bool move_over(const char *draft, const char *path)
{
    if (move(draft, path))
        return true;
    char *aside = errno == EACCES ? unused_name(path) : NULL;
    bool is_moved = aside && move(path, aside) && move(draft, path);
    if (aside)
        file_remove(aside);
    free(aside);
    return is_moved;
}

bool file_replace(const char *path, struct bytes head, struct bytes tail)
{
    char *draft = unused_name(path);
    HANDLE file = handle_open(draft, GENERIC_WRITE, CREATE_NEW, 0);
    if (draft && !file && errno == ENOENT) {
        create_folders_of(draft);
        file = handle_open(draft, GENERIC_WRITE, CREATE_NEW, 0);
    }
    bool written = file && handle_write(file, head) && handle_write(file, tail);
    handle_close(file);
    written = written && move_over(draft, path);
    int cause = errno;
    if (file && !written)
        file_remove(draft);
    free(draft);
    errno = cause;
    return written;
}

bool file_append(const char *path, struct bytes bytes)
{
    HANDLE file = handle_open(path, FILE_APPEND_DATA, OPEN_EXISTING, 0);
    bool is_written = file && handle_write(file, bytes);
    handle_close(file);
    return is_written;
}

static bool remove_with(BOOL (*function)(const wchar_t *), const char *path)
{
    wchar_t *wide = wide_path(path);
    bool is_gone = wide && (succeeded(function(wide)) || errno == ENOENT);
    free(wide);
    return is_gone;
}

static void remove_from_folder(const char *name, void *folder)
{
    char *path = text_format("%s/%s", (const char *)folder, name);
    remove_with(DeleteFileW, path);
    free(path);
}

bool file_remove(const char *path)
{
    if (file_status(path).kind != FILE_FOLDER)
        return remove_with(DeleteFileW, path);
    folder_list(path, remove_from_folder, (void *)path);
    return remove_with(RemoveDirectoryW, path);
}

void folder_list(const char *path, void (*visit)(const char *name, void *state), void *state)
{
    char *everything = text_format("%s/*", path);
    wchar_t *pattern = wide_path(everything);
    WIN32_FIND_DATAW file;
    HANDLE listing = pattern ? FindFirstFileW(pattern, &file) : INVALID_HANDLE_VALUE;
    free(everything);
    free(pattern);
    if (listing == INVALID_HANDLE_VALUE)
        return;
    do {
        char *name = narrow_text(file.cFileName);
        if (name)
            visit(name, state);
        free(name);
    } while (FindNextFileW(listing, &file));
    FindClose(listing);
}

bool folder_is_private(const char *path)
{
    HANDLE folder = handle_open(path, READ_CONTROL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    FILE_REMOTE_PROTOCOL_INFO remote;
    bool is_private =
        folder && handle_is_own(folder, true) &&
        !GetFileInformationByHandleEx(folder, FileRemoteProtocolInfo, &remote, sizeof remote);
    handle_close(folder);
    return is_private;
}

char *path_make_absolute(const char *path)
{
    wchar_t *full = full_path(*path ? path : ".");
    char *absolute = narrow_path(full);
    free(full);
    return absolute;
}

char *user_cache_folder(const char *name)
{
    const char *data = environment_get("LOCALAPPDATA");
    char *given = data && *data ? text_format("%s/%s/cache", data, name) : NULL;
    char *path = given ? path_make_absolute(given) : NULL;
    free(given);
    return path;
}

static char *program_in(const char *folders, const char *name)
{
    wchar_t *places = wide_text(folders), *file = wide_text(name), found[MOST_PATH_BYTES / 4];
    DWORD length =
        places && file ? SearchPathW(places, file, L".exe", ARRAYSIZE(found), found, NULL) : 0;
    free(places);
    free(file);
    return length && length < ARRAYSIZE(found) ? narrow_path(found) : NULL;
}

char *program_find(const char *name, const char *first_folder)
{
    char *path = program_in(strpbrk(name, "/\\") ? "." : first_folder, name);
    return path ? path : program_in(environment_get("PATH"), name);
}
