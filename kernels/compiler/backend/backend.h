/* The back end: one kernel of a front-end module in, an object file out. */
#pragma once

#include "weft/variant.h"

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>

struct backend_request {
    /* NULL asks for the code that initializes the program-scope variables, run as a single group.
     * It must stay loaded while they live, since they may point to its constants. */
    const char *kernel;
    const char *cpu; /* LLVM's name for it, or NULL for the host */
    struct weft_variant variant;
    const struct weft_variant_argument *arguments; /* one for each parameter */
    unsigned argument_count;
    const char *dump_folder; /* gets the IR after each pass, and the assembly; may be NULL */
    /* Under -g, gets each source file's name and text. It returns the path, to free, at which
     * debuggers will find the file, or NULL to leave it where it is. May be NULL. */
    char *(*place_source)(void *observer, const char *name, const char *text, size_t size);
    void *observer;
};

/* Changes `module`, which may be lazily loaded and is of no further use. Returns a relocatable
 * object or NULL, and in either case a message to free: how the kernel runs, or why it failed. */
LLVMMemoryBufferRef backend_compile(LLVMModuleRef module, const struct backend_request *request,
                                    char **message);

struct backend_cpu {
    const char *name, *features; /* as LLVM spells them; they must outlive the back end's use */
    bool has_fast_gathers;       /* the microcode that slows them on some CPUs is known to be off */
};

/* Says what the host's CPU is, before any code is made for it. By default it is this process's. */
void backend_set_host(struct backend_cpu cpu);

/* Whether LLVM has a CPU of this name; if the code is to run, one of this machine's architecture.
 */
bool backend_knows_cpu(const char *cpu, bool will_run);

/* Whether the back end implements a function that neither the program nor the library defines. */
bool backend_implements(const char *function);

/* The size of the block that holds a front-end module's program-scope variables. */
uint64_t backend_variable_bytes(LLVMModuleRef module);
