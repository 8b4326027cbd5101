/* Grows and frees buffers. */
#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *buffer_extend(struct buffer *buffer, size_t size)
{
    if (size > UINT32_MAX - buffer->size)
        buffer->failed = true;
    if (!buffer->failed && (!buffer->data || buffer->size + size > buffer->capacity)) {
        size_t capacity = buffer->size * 2 + size + 256;
        char *grown = realloc(buffer->data, capacity);
        buffer->failed = !grown;
        if (grown) {
            buffer->data = grown;
            buffer->capacity = capacity;
        }
    }
    if (buffer->failed)
        return NULL;
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    char *room = buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, data, size);
}

void buffer_vprint(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    size_t length = (unsigned)vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    char *room = buffer_extend(buffer, length + 1);
    if (room) {
        vsnprintf(room, length + 1, format, arguments);
        buffer->size--;
    }
}

void buffer_print(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(buffer, format, arguments);
    va_end(arguments);
}

char *text_format(const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprint(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

void buffer_finish(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
