/* Files and folders, by their paths. Failures leave their cause in errno, and raise no signal.
 * Paths are in UTF-8 on Windows, and those that are returned have forward slashes there too. */
#pragma once

#include "base/buffer.h"

#include <stdio.h>

enum { MOST_PATH_BYTES = 4096 };

enum file_kind { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_OTHER };

struct file_status {
    enum file_kind kind;
    uint64_t bytes;
    uint64_t modified, used; /* in nanoseconds since some epoch; a change is a use too */
};

struct file_status file_status(const char *path);

/* Appends a regular file's contents. With `must_be_own`, another user's file is refused. */
bool file_read(const char *path, bool must_be_own, struct buffer *contents);

/* Writes the two parts, and makes missing folders. A reader sees all of the file or none: it is
 * written under `path` and a suffix of at most 7 characters first. */
bool file_replace(const char *path, struct bytes head, struct bytes tail);

/* Adds to a file that exists, in one piece even if other processes do so too. */
bool file_append(const char *path, struct bytes bytes);

/* Removes a file, or a folder of files. Returns whether it is gone. */
bool file_remove(const char *path);

void folder_list(const char *path, void (*visit)(const char *name, void *state), void *state);

/* Whether code may be mapped from there: no other user can write in it, nor another machine. */
bool folder_is_private(const char *path);

/* The next three return an absolute path to free, or NULL. "" is the working folder. A program is
 * looked for in `first_folder`, unless that is NULL, and then where the system's shell would. */
char *path_make_absolute(const char *path);
char *user_cache_folder(const char *name);
char *program_find(const char *name, const char *first_folder);

/* A file that other code of this process can open by `path`, and that ends when it is closed. */
struct scratch_file {
    int descriptor; /* negative on failure */
    char path[512];
};

struct scratch_file scratch_file_open(struct bytes contents);
/* A path for the user's other processes, to free; or NULL. */
char *scratch_file_shared_path(const struct scratch_file *file);
bool scratch_file_read(const struct scratch_file *file, struct buffer *contents);
bool scratch_file_take_stdout(const struct scratch_file *file);
void scratch_file_close(const struct scratch_file *file);

/* A new file that programs started by the host do not inherit. */
FILE *stream_create(const char *path);

/* Drops what the stream has buffered, for the child of a fork. */
void stream_discard(FILE *stream);

/* Keeps other threads' writes out. Locks nest. */
void stream_lock(FILE *stream);
void stream_unlock(FILE *stream);

/* A stream that gathers text. It aborts if it cannot, so it is not for a library. */
struct text_stream {
    FILE *file;
    char *text; /* to free; set, like `size`, by closing */
    size_t size;
};

void text_stream_open(struct text_stream *stream);
void text_stream_close(struct text_stream *stream);
