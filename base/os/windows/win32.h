/* What the files of this folder share: Windows's wide text, error codes and handles. */
#pragma once

#include "base/os/file.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The next five return text to free, or NULL, as they do when given NULL. */
wchar_t *wide_text(const char *text);
char *narrow_text(const wchar_t *text);
wchar_t *full_path(const char *path);   /* absolute */
wchar_t *wide_path(const char *path);   /* the same, in a form that may pass MAX_PATH */
char *narrow_path(const wchar_t *path); /* with forward slashes */

/* Returns its argument. If that is false, the thread's last error goes to errno. */
bool succeeded(bool outcome);

DWORD milliseconds_until(uint64_t deadline); /* of clock.h */

/* Starts a thread whose stack is only reserved, and returns its number, or 0. */
DWORD thread_create(const char *name, size_t stack_bytes, void *(*run)(void *), void *argument);

/* CreateFile, which lets others read, write, rename and remove the file. Returns NULL on failure.
 */
HANDLE handle_open(const char *path, DWORD access, DWORD disposition, DWORD flags);
void handle_close(HANDLE handle); /* which may be NULL */
bool handle_write(HANDLE file, struct bytes bytes);
bool handle_read_file(HANDLE file, struct buffer *contents);

/* Whether the user owns the file; with `must_be_private`, also whether no other user can change it.
 */
bool handle_is_own(HANDLE file, bool must_be_private);

/* `stem`, and six digits that differ with each call and process; to free. */
char *unused_name(const char *stem);

/* A path in the user's temporary folder, to free. */
char *temporary_path(const char *name);

/* Starts a program with no console and only these streams, in a job that ends it and its children
 * when it is closed. `cpu_seconds` limits its time, unless it is 0. Returns the job, or NULL. The
 * caller closes `process` too. */
HANDLE job_start(const char *const *command, const HANDLE streams[3], unsigned cpu_seconds,
                 HANDLE *process);
