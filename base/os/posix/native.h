/* What POSIX leaves out or does badly. The files that define these in this folder are a last
 * resort: a file of the same name in a system's own folder takes their place. */
#pragma once

#include <pthread.h>
#include <spawn.h>
#include <stdbool.h>

/* native_file.c */

extern const char native_cache_folder[];      /* under the user's home */
extern const char native_descriptor_folder[]; /* has a file for each of this process's */
bool native_is_remote(const char *path);      /* true if that is unknown */

/* native_thread.c */

bool native_create_thread(pthread_t *thread, pthread_attr_t *attributes, const char *name,
                          void *(*run)(void *), void *argument);

struct stack {
    void *bottom;
    size_t bytes;
};

struct stack native_own_stack(void); /* empty if it is unknown */

/* spawn.c */

struct spawn {
    char *const *command;
    char *const *environment;
    int streams[3]; /* its standard ones; negative for none */
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    pid_t program;
};

/* As posix_spawn, but as little noticed by the host as can be. */
int native_spawn(struct spawn *spawn);

/* native_helper.c */

void native_limit_cpu_time(pid_t child, unsigned seconds);
void native_await_hang_up(int socket);

/* machine.c */

bool native_is_privileged(void); /* whether the process has more rights than its user */
