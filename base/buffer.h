/* Runs of bytes. */
#pragma once

#include <stdarg.h>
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

/* Adds text as printf makes it. A zero byte follows, which the size does not count. */
__attribute__((format(printf, 2, 3))) void buffer_print(struct buffer *buffer, const char *format,
                                                        ...);
__attribute__((format(printf, 2, 0))) void buffer_vprint(struct buffer *buffer, const char *format,
                                                         va_list arguments);

/* Text as printf makes it, to free; or NULL. */
__attribute__((format(printf, 1, 2))) char *text_format(const char *format, ...);

/* Leaves the buffer empty. */
void buffer_finish(struct buffer *buffer);

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return (struct bytes){buffer->data, buffer->size};
}
