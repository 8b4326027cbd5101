#include "base/os/windows/win32.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

wchar_t *wide_text(const char *text)
{
    int count = text ? MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0) : 0;
    wchar_t *wide = count ? malloc(count * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *narrow_text(const wchar_t *text)
{
    int count = text ? WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL) : 0;
    char *narrow = count ? malloc(count) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, count, NULL, NULL);
    return narrow;
}

wchar_t *full_path(const char *path)
{
    wchar_t *given = wide_text(path);
    DWORD count = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = count ? calloc(count, sizeof *full) : NULL;
    if (full)
        GetFullPathNameW(given, count, full, NULL);
    free(given);
    return full;
}

wchar_t *wide_path(const char *path)
{
    enum { MOST_FOLDER_LETTERS = MAX_PATH - 12 };
    wchar_t *full = full_path(path);
    if (!full || wcslen(full) < MOST_FOLDER_LETTERS || !wcsncmp(full, L"\\\\?\\", 4))
        return full;
    bool is_remote = *full == '\\';
    size_t count = wcslen(full) + sizeof "\\\\?\\UNC";
    wchar_t *marked = malloc(count * sizeof *marked);
    if (marked)
        wcscat(wcscpy(marked, is_remote ? L"\\\\?\\UNC" : L"\\\\?\\"), full + is_remote);
    free(full);
    return marked;
}

char *narrow_path(const wchar_t *path)
{
    char *narrow = narrow_text(path);
    for (char *slash = narrow; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    return narrow;
}

static int errno_of(DWORD error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        return EACCES;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_DISK_FULL:
        return ENOSPC;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    case ERROR_OPERATION_ABORTED:
        return ETIMEDOUT;
    default:
        return EIO;
    }
}

bool succeeded(bool outcome)
{
    if (!outcome)
        errno = errno_of(GetLastError());
    return outcome;
}

HANDLE handle_open(const char *path, DWORD access, DWORD disposition, DWORD flags)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    wchar_t *wide = wide_path(path);
    HANDLE file = wide ? CreateFileW(wide, access, sharing, NULL, disposition, flags, NULL) : NULL;
    bool is_open = succeeded(file != INVALID_HANDLE_VALUE);
    free(wide);
    return is_open ? file : NULL;
}

void handle_close(HANDLE handle)
{
    if (handle)
        CloseHandle(handle);
}

bool handle_write(HANDLE file, struct bytes bytes)
{
    return succeeded(WriteFile(file, bytes.data, (DWORD)bytes.size, &(DWORD){0}, NULL));
}

bool handle_read_file(HANDLE file, struct buffer *contents)
{
    LARGE_INTEGER size;
    if (!succeeded(GetFileSizeEx(file, &size)))
        return false;
    char *room = buffer_extend(contents, size.QuadPart);
    errno = room ? EIO : ENOMEM;
    DWORD count = 0;
    OVERLAPPED from_the_start = {0};
    return room &&
           (!size.LowPart ||
            succeeded(ReadFile(file, room, size.LowPart, &count, &from_the_start))) &&
           count == size.LowPart;
}

char *unused_name(const char *stem)
{
    static atomic_uint serial;
    LARGE_INTEGER time;
    QueryPerformanceCounter(&time);
    uint32_t mixed = (time.LowPart + GetCurrentProcessId() * 0x10001 + ++serial) * 0x9E3779B1U;
    return stem ? text_format("%s-%06x", stem, mixed >> 8) : NULL;
}

char *temporary_path(const char *name)
{
    wchar_t wide[MAX_PATH + 1];
    char *folder = GetTempPathW(ARRAYSIZE(wide), wide) ? narrow_path(wide) : NULL;
    char *path = folder ? text_format("%s%s", folder, name) : NULL;
    free(folder);
    return path;
}
