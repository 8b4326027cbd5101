/* Loads shared objects, and puts off unloading them until a thread may wait for the loader. */
#include "base/os/shared_object.h"

#include "base/os/loader.h"

#include <stdatomic.h>
#include <stdlib.h>

struct shared_object {
    void *handle;
    struct shared_object *next_retired;
};

/* A stack that any thread pushes to, and that is taken whole. */
static _Atomic(struct shared_object *) retired;

static struct shared_object *keep(void *handle, const char **cause)
{
    struct shared_object *object = handle ? malloc(sizeof *object) : NULL;
    if (object) {
        object->handle = handle;
    } else if (handle) {
        loader_close(handle);
        *cause = "out of memory";
    }
    return object;
}

struct shared_object *shared_object_load(const char *path, struct bytes contents,
                                         const char **cause)
{
    shared_object_unload_retired();
    void *handle = path ? loader_open(path, cause) : NULL;
    return keep(handle ? handle : loader_open_from_memory(contents, cause), cause);
}

struct shared_object *shared_object_find(const char *name, const char **cause)
{
    return keep(loader_open(name, cause), cause);
}

const void *shared_object_symbol(struct shared_object *object, const char *name)
{
    return loader_symbol(object->handle, name);
}

void shared_object_retire(struct shared_object *object)
{
    object->next_retired = atomic_load(&retired);
    while (!atomic_compare_exchange_weak(&retired, &object->next_retired, object)) {
    }
}

void shared_object_unload_retired(void)
{
    struct shared_object *object = atomic_exchange(&retired, NULL);
    while (object) {
        struct shared_object *next = object->next_retired;
        loader_close(object->handle);
        free(object);
        object = next;
    }
}
