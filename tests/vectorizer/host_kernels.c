#include "host_kernels.h"

#include "host_range.h"
#include "tests/support/session.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_kernel(FILE *source, uint64_t seed)
{
    struct random_kernel kernel = generate_kernel(seed);
    fprintf(source,
            "#define run run%" PRIu64 "\n%s"
            "void seed%" PRIu64 "(uint *out, const uint *in, uint *far, int n)"
            "{ run(out, in, n, %u); }\n",
            seed, kernel.source, seed, kernel.m);
    free(kernel.source);
}

void *host_kernels_build(const uint64_t *seeds, size_t count)
{
    char path[] = WEFT_BUILD_FOLDER "/tests/random-XXXXXX";
    int descriptor = mkstemp(path);
    FILE *source = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    assert_non_null(source);
    fputs("#include \"" WEFT_SOURCE_FOLDER "/tests/vectorizer/random/host_builtins.h\"\n", source);
    for (size_t i = 0; i < count; i++)
        if (is_also_c(seeds[i]))
            write_kernel(source, seeds[i]);
    assert_int_equal(fclose(source), 0);

    char output[sizeof path + sizeof ".so"];
    snprintf(output, sizeof output, "%s.so", path);
    const char *command[] = {
        CLANG,   "-xc", path,   "-w",  "-O0", "-ffp-contract=off", "-fsigned-char", "-shared",
        "-fPIC", "-o",  output, "-lm", NULL};
    pid_t compiler;
    int status = -1;
    assert_int_equal(posix_spawn(&compiler, CLANG, NULL, NULL, (char **)command, environ), 0);
    waitpid(compiler, &status, 0);
    assert_int_equal(status, 0);
    void *library = dlopen(output, RTLD_NOW);
    unlink(path);
    unlink(output);
    assert_non_null(library);
    return library;
}

void host_kernels_run(void *library, uint64_t seed, const struct random_kernel *kernel,
                      uint32_t *out, const uint32_t *in)
{
    char name[32];
    snprintf(name, sizeof name, "seed%" PRIu64, seed);
    struct range range;
    memcpy(range.global_size, kernel->global_size, sizeof range.global_size);
    memcpy(range.local_size, kernel->local_size, sizeof range.local_size);
    memcpy(range.offset, kernel->offset, sizeof range.offset);
    host_run((struct host_call){(host_kernel *)dlsym(library, name), out, in, NULL, INPUT_WORDS},
             &range);
}
