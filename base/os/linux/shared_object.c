/* dlopen, from a file or from memory. */
#include "base/os/shared_object.h"

#include "base/os/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct shared_object {
    void *handle;
    struct shared_object *next_retired;
};

/* A stack that any thread pushes to, and that is taken whole. */
static _Atomic(struct shared_object *) retired;

static char own_folder[PATH_MAX];

/* The folder is found at load time, since the library's path may be relative to a working folder
 * that changes. */
__attribute__((constructor)) static void find_own_folder(void)
{
    Dl_info self;
    if (!dladdr(own_folder, &self) || !realpath(self.dli_fname, own_folder))
        own_folder[0] = '\0';
    char *slash = strrchr(own_folder, '/');
    if (slash)
        *slash = '\0';
}

const char *shared_object_own_folder(void)
{
    return own_folder;
}

/* The loader takes two files with one path for the same object, and descriptors are used again. So
 * a serial number is spelled into the path, in bits that lead nowhere: "//" and "/.". */
static void unique_path(char *path, size_t capacity, int file)
{
    static _Atomic uint64_t serial;
    /* A debugger opens the path too, and must not take it for one of its own descriptors. */
    char process[16] = "self";
    ssize_t length = readlink("/proc/self", process, sizeof process - 1);
    if (length > 0)
        process[length] = '\0';
    char *end = path + snprintf(path, capacity, "/proc/%s/fd", process);
    for (uint64_t bits = atomic_fetch_add(&serial, 1); bits; bits >>= 1)
        end = stpcpy(end, bits & 1 ? "/." : "//");
    snprintf(end, capacity - (size_t)(end - path), "/%d", file);
}

static void *open_from_memory(struct bytes contents, const char **cause)
{
    int file = scratch_file_open(contents).descriptor;
    if (file < 0) {
        *cause = strerror(errno);
        return NULL;
    }
    char path[192];
    unique_path(path, sizeof path, file);
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *cause = dlerror();
    close(file);
    return handle;
}

struct shared_object *shared_object_load(const char *path, struct bytes contents,
                                         const char **cause)
{
    shared_object_unload_retired();
    *cause = "out of memory";
    struct shared_object *object = malloc(sizeof *object);
    if (!object)
        return NULL;
    object->handle = path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!object->handle)
        object->handle = open_from_memory(contents, cause);
    if (object->handle)
        return object;
    free(object);
    return NULL;
}

struct shared_object *shared_object_find(const char *name, const char **cause)
{
    struct shared_object found = {.handle = dlopen(name, RTLD_NOW)};
    *cause = found.handle ? "out of memory" : dlerror();
    struct shared_object *object = found.handle ? malloc(sizeof found) : NULL;
    return object ? memcpy(object, &found, sizeof found) : NULL;
}

const void *shared_object_symbol(struct shared_object *object, const char *name)
{
    return dlsym(object->handle, name);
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
        dlclose(object->handle);
        free(object);
        object = next;
    }
}

char *shared_object_path_of(const void *address)
{
    Dl_info origin;
    return dladdr(address, &origin) ? realpath(origin.dli_fname, NULL) : NULL;
}

const char *shared_object_math_path(void)
{
    void *library = dlopen(LIBM_SO, RTLD_LAZY);
    struct link_map *map = NULL;
    return library && !dlinfo(library, RTLD_DI_LINKMAP, &map) ? map->l_name : LIBM_SO;
}
