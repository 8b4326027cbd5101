#include "kernels/compiler/ir/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHUNK_BYTES = 64 << 10 };

struct arena_chunk {
    struct arena_chunk *previous;
    alignas(max_align_t) char bytes[];
};

void *arena_allocate(struct arena *arena, size_t bytes)
{
    bytes = (bytes / alignof(max_align_t) + 1) * alignof(max_align_t);
    if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
        size_t size = bytes > CHUNK_BYTES ? bytes : CHUNK_BYTES;
        struct arena_chunk *chunk = calloc(1, sizeof *chunk + size);
        if (!chunk)
            abort();
        chunk->previous = arena->chunks;
        *arena = (struct arena){chunk, chunk->bytes, chunk->bytes + size};
    }
    void *memory = arena->next;
    arena->next += bytes;
    return memory;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, bytes);
    va_start(arguments, format);
    vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}

void arena_finish(struct arena *arena)
{
    while (arena->chunks) {
        struct arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->previous;
        free(chunk);
    }
    *arena = (struct arena){0};
}

void list_append(struct arena *arena, struct list *list, void *item)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 4;
        void **items = ARENA_NEW(arena, void *, list->capacity);
        for (unsigned i = 0; i < list->count; i++)
            items[i] = list->items[i];
        list->items = items;
    }
    list->items[list->count++] = item;
}

unsigned list_index(struct list list, const void *item)
{
    unsigned index = 0;
    while (index < list.count && list.items[index] != item)
        index++;
    return index;
}

struct map_entry {
    const void *key;
    void *value;
};

/* The key's entry, or the empty one where it belongs. */
static struct map_entry *probe(const struct map *map, const void *key)
{
    size_t slot = (size_t)((uintptr_t)key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    for (;; slot++) {
        struct map_entry *entry = &map->entries[slot & (map->capacity - 1)];
        if (entry->key == key || !entry->key)
            return entry;
    }
}

void *map_get(const struct map *map, const void *key)
{
    return map->capacity ? probe(map, key)->value : NULL;
}

void map_put(struct arena *arena, struct map *map, const void *key, void *value)
{
    if (2 * map->count >= map->capacity) {
        struct map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 32;
        map->entries = ARENA_NEW(arena, struct map_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *probe(map, old.entries[i].key) = old.entries[i];
    }
    struct map_entry *entry = probe(map, key);
    map->count += !entry->key;
    *entry = (struct map_entry){key, value};
}

void *map_ensure(struct arena *arena, struct map *map, const void *key, size_t bytes)
{
    if (!map_get(map, key))
        map_put(arena, map, key, arena_allocate(arena, bytes));
    return map_get(map, key);
}

void list_add_once(struct arena *arena, struct list *list, struct map *seen, void *item)
{
    if (!map_get(seen, item))
        list_append(arena, list, item);
    map_put(arena, seen, item, item);
}

void *set_leader(struct membership *member)
{
    for (; member->joined; member = member->joined)
        if (member->joined->joined)
            member->joined = member->joined->joined;
    return member;
}
