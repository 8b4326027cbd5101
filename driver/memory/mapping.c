/* The mappings of an object and of all its views are in one list, under that object's lock. */
#include "driver/memory/mapping.h"

#include "driver/memory/taints.h"

#include <stdlib.h>

struct mapping {
    struct mapping *next;
    cl_mem owner;
    unsigned char *pointer;
    size_t size;
    uint64_t number;
    bool is_writable, is_open, is_in_effect;
};

uint64_t mapping_open(cl_mem memory, void *pointer, size_t size, cl_map_flags flags)
{
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return 0;
    cl_mem whole = memory_whole(memory);
    HOLD(&whole->lock);
    uint64_t number = ++whole->last_mapping;
    *mapping = (struct mapping){
        whole->mappings, memory, pointer, size, number, .is_writable = flags != CL_MAP_READ,
        .is_open = true};
    whole->mappings = mapping;
    memory->map_count++;
    return number;
}

uint64_t mapping_close(cl_mem memory, const void *pointer)
{
    cl_mem whole = memory_whole(memory);
    HOLD(&whole->lock);
    struct mapping *mapping = whole->mappings;
    while (mapping &&
           !(mapping->owner == memory && mapping->pointer == pointer && mapping->is_open))
        mapping = mapping->next;
    if (!mapping)
        return 0;
    mapping->is_open = false;
    memory->map_count--;
    return mapping->number;
}

cl_uint mapping_count_open(cl_mem memory)
{
    HOLD(&memory_whole(memory)->lock);
    return memory->map_count;
}

/* The driver cannot see which of the bytes the host writes. */
void mapping_begin(cl_mem memory, uint64_t number)
{
    cl_mem whole = memory_whole(memory);
    HOLD(&whole->lock);
    struct mapping *mapping = whole->mappings;
    while (mapping && mapping->number != number)
        mapping = mapping->next;
    if (mapping)
        mapping->is_in_effect = true;
    if (mapping && mapping->is_writable)
        taints_clear(memory, mapping->pointer, mapping->size);
}

void mapping_end(cl_mem memory, uint64_t number)
{
    cl_mem whole = memory_whole(memory);
    HOLD(&whole->lock);
    for (struct mapping **link = &whole->mappings, *mapping; (mapping = *link);) {
        if (mapping->owner != memory || (number && mapping->number != number)) {
            link = &mapping->next;
            continue;
        }
        memory->map_count -= mapping->is_open;
        *link = mapping->next;
        free(mapping);
        if (number)
            break;
    }
}

/* The part of `offsets` that a mapping covers and forbids. Empty if `end` is 0. */
static struct weft_span forbidden_part(const struct mapping *mapping, cl_mem buffer,
                                       struct weft_span offsets, bool for_writing)
{
    int64_t start = mapping->pointer - buffer->data, end = start + (int64_t)mapping->size;
    start = start > (int64_t)offsets.start ? start : (int64_t)offsets.start;
    end = end < (int64_t)offsets.end ? end : (int64_t)offsets.end;
    return start < end && (for_writing || mapping->is_writable)
               ? (struct weft_span){(uint64_t)start, (uint64_t)end}
               : (struct weft_span){0};
}

struct weft_span mapping_find_open(cl_mem buffer, bool for_writing)
{
    struct weft_span around = {buffer->size, 0};
    cl_mem whole = memory_whole(buffer);
    HOLD(&whole->lock);
    for (const struct mapping *mapping = whole->mappings; mapping; mapping = mapping->next) {
        struct weft_span part =
            forbidden_part(mapping, buffer, (struct weft_span){0, buffer->size}, for_writing);
        if (part.end && mapping->is_open)
            around = (struct weft_span){part.start < around.start ? part.start : around.start,
                                        part.end > around.end ? part.end : around.end};
    }
    return around;
}

bool mapping_forbids(cl_mem buffer, struct weft_span offsets, bool for_writing)
{
    cl_mem whole = memory_whole(buffer);
    HOLD(&whole->lock);
    for (const struct mapping *mapping = whole->mappings; mapping; mapping = mapping->next)
        if (mapping->is_in_effect && forbidden_part(mapping, buffer, offsets, for_writing).end)
            return true;
    return false;
}
