/* Each index of the work is one object's or allocation's pages. */
#include "driver/commands/migration.h"

#include "driver/memory/allocation.h"
#include "driver/memory/memory.h"
#include "driver/queue/queue.h"

enum { BYTES_PER_NANOSECOND = 1 };

struct migration {
    struct command command;
    const struct team *team; /* of the queue, which the command's event keeps alive */
    cl_uint count;
    struct part {
        struct page_span pages;
        cl_mem owner; /* retained; or NULL */
    } parts[];
};

static int move_parts(RUN_PARAMETERS)
{
    const struct migration *migration = (const struct migration *)work;
    for (uint64_t i = first; i < end; i++)
        page_span_place(migration->parts[i].pages, &migration->team->threads);
    return CL_SUCCESS;
}

static void release_migration(struct command *command)
{
    struct migration *migration = (struct migration *)command;
    for (cl_uint i = 0; i < migration->count; i++)
        memory_release(migration->parts[i].owner);
}

static struct migration *migration_create(cl_command_queue queue, cl_command_type type,
                                          cl_uint count)
{
    struct migration *migration =
        command_create(sizeof *migration + count * sizeof(struct part), type, release_migration);
    if (!migration)
        return NULL;
    migration->command.work = (struct work){.run = move_parts};
    migration->team = queue->team;
    migration->count = 0;
    return migration;
}

/* The command has work only up to its last part with pages. */
static void add_part(struct migration *migration, cl_mem_migration_flags flags, struct part part)
{
    migration->parts[migration->count++] = part;
    if (flags & CL_MIGRATE_MEM_OBJECT_HOST || !part.pages.mapping)
        return;
    migration->command.work.count = migration->count;
    migration->command.work.nanoseconds +=
        (part.pages.end - part.pages.first) / BYTES_PER_NANOSECOND;
}

struct command *migration_of_objects(cl_command_queue queue, cl_mem_migration_flags flags,
                                     cl_uint count, const cl_mem *objects)
{
    struct migration *migration = migration_create(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, count);
    for (cl_uint i = 0; migration && i < count; i++) {
        cl_mem memory = objects[i];
        struct page_span pages =
            storage_movable(&memory_whole(memory)->storage, memory->data, memory->size);
        object_retain(memory);
        add_part(migration, flags, (struct part){pages, memory});
    }
    return (struct command *)migration;
}

struct command *migration_of_pointers(cl_command_queue queue, cl_command_type type,
                                      cl_mem_migration_flags flags, cl_uint count,
                                      const void *const *pointers, const size_t *sizes)
{
    struct migration *migration = migration_create(queue, type, count);
    for (cl_uint i = 0; migration && i < count; i++) {
        struct allocation found;
        if (!allocation_find(queue->context, pointers[i], &found))
            continue;
        struct page_span pages =
            sizes && sizes[i] ? storage_movable(&found.storage, pointers[i], sizes[i])
                              : storage_movable(&found.storage, found.storage.data, found.size);
        add_part(migration, flags, (struct part){.pages = pages});
    }
    return (struct command *)migration;
}
