/* Kernels for Linux: ELF files that import from the C library, with their helpers from libgcc. LLD
 * lets a shared object lack any symbol, so the imports are checked here. */
#include "base/embed.h"
#include "base/os/system.h"
#include "kernels/compiler/backend/target/system.h"
#include "kernels/compiler/link/link.h"
#include "kernels/compiler/shims/shims.h"

#include <stdlib.h>
#include <string.h>

const struct system target_system = {.triple = "unknown-linux-gnu"};

EMBED(static, embedded_helpers, HELPERS_PATH)

struct needs {
    bool math;
    bool helpers;
    bool is_native; /* whether this machine's libraries can meet them */
};

static bool is_helper(const char *symbol)
{
    static struct shim_symbols helpers;
    if (!helpers.names)
        helpers = shim_object_symbols(embedded_helpers().data, embedded_helpers().size, true);
    return is_listed(symbol, helpers.names, helpers.count, "");
}

static bool note_import(FILE *log, const char *symbol, struct needs *needs)
{
    needs->math |= is_math_import(symbol);
    if (linker_imports(symbol) || !strcmp(symbol, "_GLOBAL_OFFSET_TABLE_"))
        return true;
    needs->helpers = true;
    if (is_helper(symbol))
        return true;
    fprintf(log, "error: the machine code needs '%s', which kernels cannot import\n", symbol);
    return false;
}

static bool check_imports(FILE *log, struct bytes object, struct needs *needs)
{
    struct shim_symbols imports = shim_object_symbols(object.data, object.size, false);
    bool allowed = true;
    for (size_t i = 0; i < imports.count; i++)
        allowed &= note_import(log, imports.names[i], needs);
    needs->is_native = imports.is_native;
    free((void *)imports.names);
    return allowed;
}

bool link_prepare(struct link *link, struct bytes object, FILE *log)
{
    struct needs needs = {0};
    if (!check_imports(log, object, &needs))
        return false;
    /* The shared object gets few segments, because a process can hold only so many mappings. */
    link_add_words(link,
                   WORDS("ld.lld", "--shared", "--threads=1", "-Bsymbolic", "--no-rosegment",
                         "-znorelro", "-znow", "--gc-sections", "--hash-style=gnu", "-o", "-"));
    link_add_file(link, object);
    if (needs.helpers && needs.is_native)
        link_add_file(link, embedded_helpers());
    if (needs.math && needs.is_native)
        link_add_words(link, WORDS(system_math_library()));
    return true;
}
