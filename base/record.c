/* Writes and reads records. */
#include "base/record.h"

#include <stdlib.h>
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

char *record_extend(struct record *record, size_t size)
{
    if (size > UINT32_MAX - record->size)
        record->failed = true;
    if (!record->failed && (!record->data || record->size + size > record->capacity)) {
        size_t capacity = record->size * 2 + size + 256;
        char *grown = realloc(record->data, capacity);
        record->failed = !grown;
        if (grown) {
            record->data = grown;
            record->capacity = capacity;
        }
    }
    if (record->failed)
        return NULL;
    record->size += size;
    return record->data + record->size - size;
}

void record_append(struct record *record, const void *data, size_t size)
{
    char *room = record_extend(record, size);
    if (room && size)
        memcpy(room, data, size);
}

size_t record_open(struct record *record, uint32_t tag)
{
    record_append(record, &(struct field_header){.tag = tag}, sizeof(struct field_header));
    return record->size;
}

void record_close(struct record *record, size_t opened)
{
    if (record->failed)
        return;
    uint32_t size = (uint32_t)(record->size - opened);
    memcpy(record->data + opened - sizeof size, &size, sizeof size);
    record_append(record, (char[8]){0}, padding_after(size));
}

void record_put(struct record *record, uint32_t tag, const void *data, size_t size)
{
    size_t opened = record_open(record, tag);
    record_append(record, data, size);
    record_close(record, opened);
}

void record_put_text(struct record *record, uint32_t tag, const char *text)
{
    record_put(record, tag, text, strlen(text));
}

void record_put_number(struct record *record, uint32_t tag, uint64_t number)
{
    record_put(record, tag, &number, sizeof number);
}

void record_finish(struct record *record)
{
    free(record->data);
    *record = (struct record){0};
}

bool record_next(struct bytes *rest, uint32_t tag, struct bytes *value)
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

size_t record_count(struct bytes record, uint32_t tag)
{
    size_t count = 0;
    for (struct bytes value; record_next(&record, tag, &value);)
        count++;
    return count;
}

struct bytes record_get(struct bytes record, uint32_t tag)
{
    struct bytes value = {0};
    record_next(&record, tag, &value);
    return value;
}

const char *record_text(struct bytes record, uint32_t tag)
{
    const char *text = record_get(record, tag).data;
    return text ? text : "";
}

uint64_t record_number(struct bytes record, uint32_t tag)
{
    struct bytes value = record_get(record, tag);
    uint64_t number = 0;
    if (value.size == sizeof number)
        memcpy(&number, value.data, sizeof number);
    return number;
}
