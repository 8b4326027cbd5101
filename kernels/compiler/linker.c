/* Turns a kernel's object file into a shared object, with LLD and files in memory. */
#include "base/os/file.h"
#include "base/os/shared_object.h"
#include "kernels/compiler/embedded.h"
#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/shims/shims.h"
#include "weft/protocol.h"

#include <stdlib.h>
#include <string.h>

/* All that a kernel may import. The math functions also come with the suffixes of other types. */
static const char *const string_imports[] = {"memcpy", "memmove", "memset", "memcmp", "bcmp"};
static const char *const math_imports[] = {
    "acos",   "acosh",     "asin",     "asinh",     "atan",         "atan2",       "atanh",
    "cbrt",   "ceil",      "cos",      "cosh",      "erf",          "erfc",        "exp",
    "exp10",  "exp2",      "expm1",    "floor",     "fma",          "fmax",        "fmin",
    "fmod",   "frexp",     "hypot",    "ldexp",     "log",          "log10",       "log1p",
    "log2",   "modf",      "pow",      "nearbyint", "rint",         "remainder",   "remquo",
    "round",  "roundeven", "sin",      "sinh",      "sincos",       "sqrt",        "tan",
    "tanh",   "tgamma",    "trunc",    "lgamma",    "scalbn",       "lrint",       "llrint",
    "lround", "llround",   "fmaximum", "fminimum",  "fmaximum_num", "fminimum_num"};

struct needs {
    bool math;
    bool helpers;
    bool is_native; /* whether this machine's libraries can meet them */
};

static bool is_listed(const char *symbol, const char *const *list, size_t count, const char *suffix)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(list[i]);
        if (!strncmp(symbol, list[i], length) &&
            (!symbol[length] || !strcmp(symbol + length, suffix)))
            return true;
    }
    return false;
}

static bool is_math(const char *symbol)
{
    return is_listed(symbol, math_imports, COUNT_OF(math_imports), "f") ||
           is_listed(symbol, math_imports, COUNT_OF(math_imports), "l") ||
           is_listed(symbol, math_imports, COUNT_OF(math_imports), "f128") ||
           !strcmp(symbol, "lgamma_r") || !strcmp(symbol, "lgammaf_r");
}

bool linker_imports(const char *symbol)
{
    return is_math(symbol) || is_listed(symbol, string_imports, COUNT_OF(string_imports), "");
}

static bool is_helper(const char *symbol)
{
    static struct shim_symbols helpers;
    if (!helpers.names)
        helpers = shim_object_symbols(embedded_helpers().data, embedded_helpers().size, true);
    return is_listed(symbol, helpers.names, helpers.count, "");
}

static bool note_import(struct job *job, const char *symbol, struct needs *needs)
{
    needs->math |= is_math(symbol);
    if (linker_imports(symbol) || !strcmp(symbol, "_GLOBAL_OFFSET_TABLE_"))
        return true;
    needs->helpers = true;
    if (is_helper(symbol))
        return true;
    fprintf(job->log, "error: the machine code needs '%s', which kernels cannot import\n", symbol);
    return false;
}

static bool check_imports(struct job *job, struct bytes object, struct needs *needs)
{
    struct shim_symbols imports = shim_object_symbols(object.data, object.size, false);
    bool allowed = true;
    for (size_t i = 0; i < imports.count; i++)
        allowed &= note_import(job, imports.names[i], needs);
    needs->is_native = imports.is_native;
    free((void *)imports.names);
    return allowed;
}

static bool run_lld(struct job *job, struct bytes object, struct needs needs,
                    struct buffer *shared_object)
{
    struct scratch_file input = scratch_file_open(object);
    struct scratch_file support =
        scratch_file_open(needs.helpers ? embedded_helpers() : (struct bytes){0});
    /* The shared object gets few segments, because a process can hold only so many mappings. */
    const char *arguments[16] = {"ld.lld",           "--shared",  "--threads=1", "-Bsymbolic",
                                 "--no-rosegment",   "-znorelro", "-znow",       "--gc-sections",
                                 "--hash-style=gnu", "-o",        "-",           input.path};
    size_t count = 0;
    while (arguments[count])
        count++;
    if (needs.helpers && needs.is_native)
        arguments[count++] = support.path;
    if (needs.math && needs.is_native)
        arguments[count++] = shared_object_math_path();
    /* LLD insists on a folder for any output but the standard one, which has no other use here. */
    struct scratch_file output = scratch_file_open((struct bytes){0});
    bool linked = scratch_file_take_stdout(&output) && shim_lld(arguments, count, job->log) &&
                  scratch_file_read(&output, shared_object);
    scratch_file_close(&output);
    scratch_file_close(&input);
    scratch_file_close(&support);
    return linked;
}

void linker_link(struct job *job, LLVMMemoryBufferRef object)
{
    struct bytes contents = {LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
    struct needs needs = {0};
    if (!check_imports(job, contents, &needs))
        return;
    struct buffer shared_object = {0};
    job->spoiled = !run_lld(job, contents, needs, &shared_object);
    if (!job->spoiled)
        message_put(&job->reply, WEFT_REPLY_RESULT, shared_object.data, shared_object.size);
    buffer_finish(&shared_object);
}

/* Stands in for the functions that register the LLVM targets that are not linked in. */
void linker_absent_target(void);
void linker_absent_target(void)
{
}
