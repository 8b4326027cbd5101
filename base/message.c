/* Writes and reads messages. */
#include "base/message.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

struct field_header {
    uint32_t tag;
    uint32_t size;
};

static size_t padding_after(size_t size)
{
    return 8 - size % 8;
}

size_t message_open(struct buffer *message, uint32_t tag)
{
    buffer_append(message, &(struct field_header){.tag = tag}, sizeof(struct field_header));
    return message->size;
}

void message_close(struct buffer *message, size_t opened)
{
    if (message->failed)
        return;
    uint32_t size = (uint32_t)(message->size - opened);
    memcpy(message->data + opened - sizeof size, &size, sizeof size);
    buffer_append(message, (char[8]){0}, padding_after(size));
}

void message_put(struct buffer *message, uint32_t tag, const void *data, size_t size)
{
    size_t opened = message_open(message, tag);
    buffer_append(message, data, size);
    message_close(message, opened);
}

void message_put_text(struct buffer *message, uint32_t tag, const char *text)
{
    message_put(message, tag, text, strlen(text));
}

void message_put_number(struct buffer *message, uint32_t tag, uint64_t number)
{
    message_put(message, tag, &number, sizeof number);
}

bool message_next(struct bytes *rest, uint32_t tag, struct bytes *value)
{
    struct field_header header;
    while (rest->size > sizeof header) {
        memcpy(&header, rest->data, sizeof header);
        const char *data = rest->data + sizeof header;
        size_t extent = sizeof header + header.size + padding_after(header.size);
        if (extent > rest->size || data[header.size])
            return false;
        *rest = (struct bytes){rest->data + extent, rest->size - extent};
        if (header.tag == tag) {
            *value = (struct bytes){data, header.size};
            return true;
        }
    }
    return false;
}

size_t message_count(struct bytes message, uint32_t tag)
{
    size_t count = 0;
    for (struct bytes value; message_next(&message, tag, &value);)
        count++;
    return count;
}

struct bytes message_get(struct bytes message, uint32_t tag)
{
    struct bytes value = {0};
    message_next(&message, tag, &value);
    return value;
}

const char *message_text(struct bytes message, uint32_t tag)
{
    const char *text = message_get(message, tag).data;
    return text ? text : "";
}

uint64_t message_number(struct bytes message, uint32_t tag)
{
    struct bytes value = message_get(message, tag);
    uint64_t number = 0;
    if (value.size == sizeof number)
        memcpy(&number, value.data, sizeof number);
    return number;
}
