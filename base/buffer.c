/* Grows and frees buffers. */
#include "base/buffer.h"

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

void buffer_finish(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
