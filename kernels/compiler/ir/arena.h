/* Memory that lives as long as one compilation, and a pointer-keyed table built on it. */
#pragma once

#include <stddef.h>

struct arena {
    struct arena_chunk *chunks;
    char *next, *end;
};

/* Zeroed memory. Running out of it ends the compiler process, which the driver reports. */
void *arena_allocate(struct arena *arena, size_t bytes);
__attribute__((format(printf, 2, 3))) char *arena_format(struct arena *arena, const char *format,
                                                         ...);
void arena_finish(struct arena *arena);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

/* A growing array of pointers. */
struct list {
    void **items;
    unsigned count, capacity;
};

void list_append(struct arena *arena, struct list *list, void *item);

/* An item's first place, or else the count. */
unsigned list_index(struct list list, const void *item);

/* Items that are appended on the way are visited too. */
#define FOR_EACH(type, name, list)                                                                 \
    for (unsigned name##_index = 0, name##_stop = 0; !name##_stop; name##_stop = 1)                \
        for (type name; name##_index < (list).count && (name = (list).items[name##_index], 1);     \
             name##_index++)

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

/* NULL where the key is absent. */
void *map_get(const struct map *map, const void *key);
void map_put(struct arena *arena, struct map *map, const void *key, void *value);
/* The key's value, which starts as so many zero bytes. */
void *map_ensure(struct arena *arena, struct map *map, const void *key, size_t bytes);
/* Appends an item unless the set `seen` has it, and adds it there. */
void list_add_once(struct arena *arena, struct list *list, struct map *seen, void *item);

/* The first member of a structure that belongs to one of several disjoint sets. */
struct membership {
    struct membership *joined; /* towards the one that leads its set, where it is NULL */
};

void *set_leader(struct membership *member);
