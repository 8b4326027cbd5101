/* Stands in for the driver on an emulated CPU: runs the launches that come on its standard input.
 * It is cross-compiled, so it uses nothing but the C library. */
#include "guest.h"

#include <dlfcn.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct guest_launch launch;

static void name_the_kernel(int signal)
{
    write(STDERR_FILENO, launch.name, strlen(launch.name));
    write(STDERR_FILENO, " crashed\n", strlen(" crashed\n"));
    _exit(signal);
}

/* The memory ends at an inaccessible page, and lasts as long as the process. */
static void *allocate(size_t bytes)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (bytes + page - 1) / page * page;
    char *start = mmap(NULL, usable + 2 * page, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED || mprotect(start + page, usable, PROT_READ | PROT_WRITE))
        err(EXIT_FAILURE, "cannot map %zu bytes", bytes);
    return start + page + usable - bytes;
}

static void *allocate_padded(size_t bytes)
{
    bytes = (bytes + WEFT_ALIGNMENT - 1) / WEFT_ALIGNMENT * WEFT_ALIGNMENT;
    return (char *)allocate(WEFT_PADDING + bytes + WEFT_PADDING) + WEFT_PADDING;
}

/* The file stays open, since the loader knows an object by its path. */
static const struct weft_code *receive_code(void)
{
    char *bytes = allocate(launch.object_bytes), path[32];
    int file = memfd_create("kernel", 0);
    if (!fread(bytes, launch.object_bytes, 1, stdin) || write(file, bytes, launch.object_bytes) < 0)
        err(EXIT_FAILURE, "%s: no shared object", launch.name);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *object = dlopen(path, RTLD_NOW);
    const struct weft_code *code = object ? dlsym(object, WEFT_CODE_SYMBOL) : NULL;
    if (!code)
        errx(EXIT_FAILURE, "%s: %s", launch.name, dlerror());
    return code;
}

static void run(const struct weft_code *code, uint32_t *far)
{
    _Alignas(WEFT_ALIGNMENT) struct trap_block block = {
        .out = memcpy(allocate(sizeof launch.out), launch.out, sizeof launch.out),
        .in = memcpy(allocate(sizeof launch.in), launch.in, sizeof launch.in),
        .far = launch.arguments == LARGE ? far : NULL,
        .n = TRAP_WORDS,
    };
    if (launch.arguments == ALIASED)
        block.in = block.out;
    memcpy(far, launch.far[0], sizeof launch.far[0]);
    memcpy(far + launch.far_word, launch.far[1], sizeof launch.far[1]);

    struct weft_context context = {.local_bytes = code->local_bytes,
                                   .arena_bytes = weft_arena_bytes(code, launch.range.local_size)};
    context.local_memory = allocate_padded(context.local_bytes);
    context.arena = allocate_padded(context.arena_bytes);
    const uint64_t *groups = launch.range.group_count;
    if (code->run(&block, &launch.range, 0, groups[0] * groups[1] * groups[2], &context))
        errx(EXIT_FAILURE, "%s failed", launch.name);
    fwrite(block.out, sizeof launch.out, 1, stdout);
}

int main(void)
{
    signal(SIGSEGV, name_the_kernel);
    uint32_t *far = NULL;
    while (fread(&launch, sizeof launch, 1, stdin)) {
        far = far ? far : allocate(launch.far_word * sizeof *far + sizeof launch.far[1]);
        run(receive_code(), far);
    }
    return EXIT_SUCCESS;
}
