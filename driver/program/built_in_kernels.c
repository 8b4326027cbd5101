/* Picks kernels out of built_in_kernels.cl, by defining a macro for each. */
#include "driver/program/built_in_kernels.h"

#include "base/embed.h"

#include <string.h>

EMBED(static, kernels_source, BUILT_IN_KERNELS_PATH)

#define NAME(name, ...) #name,
static const char *const known[] = {WEFT_BUILT_IN_KERNELS(NAME)};

static bool add_kernel(struct buffer *source, const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strlen(known[i]) != length || memcmp(known[i], name, length) != 0)
            continue;
        buffer_print(source, "#define WITH_%s\n", known[i]);
        return true;
    }
    return false;
}

bool built_in_kernels_source(const char *names, struct buffer *source)
{
    static const char separators[] = "; ";
    names += strspn(names, separators);
    do {
        size_t length = strcspn(names, separators);
        if (!add_kernel(source, names, length)) {
            buffer_finish(source);
            return false;
        }
        names += length + strspn(names + length, separators);
    } while (*names);
    buffer_append(source, kernels_source().data, kernels_source().size);
    return true;
}
