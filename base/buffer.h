/* Runs of bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A view of memory that something else owns. */
struct bytes {
    const char *data;
    size_t size;
};

/* A growing buffer, empty when zeroed. After an allocation fails, writes do nothing. */
struct buffer {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
};

/* Adds `size` bytes, and returns them for the caller to fill; or NULL. */
char *buffer_extend(struct buffer *buffer, size_t size);
void buffer_append(struct buffer *buffer, const void *data, size_t size);

/* Leaves the buffer empty. */
void buffer_finish(struct buffer *buffer);

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return (struct bytes){buffer->data, buffer->size};
}
