/* The C library's streams, and scratch files in the user's temporary folder. */
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

static HANDLE handle_of(const struct scratch_file *file)
{
    return (HANDLE)_get_osfhandle(file->descriptor);
}

struct scratch_file scratch_file_open(struct bytes contents)
{
    struct scratch_file file = {.descriptor = -1};
    char *stem = temporary_path("weft"), *path = unused_name(stem);
    HANDLE handle = NULL;
    if (path && snprintf(file.path, sizeof file.path, "%s", path) < (int)sizeof file.path)
        handle = handle_open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                             FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    if (handle && handle_write(handle, contents))
        file.descriptor = _open_osfhandle((intptr_t)handle, _O_NOINHERIT);
    if (file.descriptor < 0)
        handle_close(handle);
    free(stem);
    free(path);
    return file;
}

char *scratch_file_shared_path(const struct scratch_file *file)
{
    return file->descriptor < 0 ? NULL : strdup(file->path);
}

bool scratch_file_read(const struct scratch_file *file, struct buffer *contents)
{
    return file->descriptor >= 0 && handle_read_file(handle_of(file), contents);
}

bool scratch_file_take_stdout(const struct scratch_file *file)
{
    return file->descriptor >= 0 && !_dup2(file->descriptor, 1);
}

void scratch_file_close(const struct scratch_file *file)
{
    if (file->descriptor >= 0)
        _close(file->descriptor);
}

FILE *stream_create(const char *path)
{
    wchar_t *wide = wide_path(path);
    FILE *stream = wide ? _wfopen(wide, L"wbN") : NULL;
    free(wide);
    return stream;
}

void stream_discard(FILE *stream)
{
    (void)stream; /* there is no fork */
}

void stream_lock(FILE *stream)
{
    _lock_file(stream);
}

void stream_unlock(FILE *stream)
{
    _unlock_file(stream);
}

void text_stream_open(struct text_stream *stream)
{
    int descriptor = scratch_file_open((struct bytes){0}).descriptor;
    stream->file = descriptor < 0 ? NULL : _fdopen(descriptor, "wb");
    if (!stream->file)
        abort();
}

void text_stream_close(struct text_stream *stream)
{
    struct buffer text = {0};
    fflush(stream->file);
    scratch_file_read(&(struct scratch_file){.descriptor = _fileno(stream->file)}, &text);
    buffer_append(&text, "", 1);
    if (text.failed)
        abort();
    fclose(stream->file);
    *stream = (struct text_stream){.text = text.data, .size = text.size - 1};
}
