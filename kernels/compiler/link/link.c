/* Turns a kernel's object file into a shared object, with LLD and scratch files. */
#include "kernels/compiler/link/link.h"

#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/shims/shims.h"
#include "weft/protocol.h"

#include <string.h>

/* All that a kernel may import. The math functions also come with the suffixes of other types. */
static const char *const string_imports[] = {"memcpy", "memmove", "memset",          "memcmp",
                                             "bcmp",   "bzero",   "memset_pattern16"};
static const char *const math_imports[] = {
    "acos",   "acosh",     "asin",     "asinh",     "atan",         "atan2",       "atanh",
    "cbrt",   "ceil",      "cos",      "cosh",      "erf",          "erfc",        "exp",
    "exp10",  "exp2",      "expm1",    "floor",     "fma",          "fmax",        "fmin",
    "fmod",   "frexp",     "hypot",    "ldexp",     "log",          "log10",       "log1p",
    "log2",   "modf",      "pow",      "nearbyint", "rint",         "remainder",   "remquo",
    "round",  "roundeven", "sin",      "sinh",      "sincos",       "sqrt",        "tan",
    "tanh",   "tgamma",    "trunc",    "lgamma",    "scalbn",       "lrint",       "llrint",
    "lround", "llround",   "fmaximum", "fminimum",  "fmaximum_num", "fminimum_num"};

bool is_listed(const char *symbol, const char *const *list, size_t count, const char *suffix)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(list[i]);
        if (!strncmp(symbol, list[i], length) &&
            (!symbol[length] || !strcmp(symbol + length, suffix)))
            return true;
    }
    return false;
}

bool is_math_import(const char *symbol)
{
    return is_listed(symbol, math_imports, COUNT_OF(math_imports), "f") ||
           is_listed(symbol, math_imports, COUNT_OF(math_imports), "l") ||
           is_listed(symbol, math_imports, COUNT_OF(math_imports), "f128") ||
           !strcmp(symbol, "lgamma_r") || !strcmp(symbol, "lgammaf_r");
}

bool linker_imports(const char *symbol)
{
    return is_math_import(symbol) ||
           is_listed(symbol, string_imports, COUNT_OF(string_imports), "");
}

void link_add_words(struct link *link, const char *const *words)
{
    while (*words)
        link->words[link->word_count++] = *words++;
}

void link_add_file(struct link *link, struct bytes contents)
{
    struct scratch_file *file = &link->files[link->file_count++];
    *file = scratch_file_open(contents);
    link_add_words(link, WORDS(file->path));
}

/* LLD insists on a folder for any output but the standard one, which has no other use here. */
static bool run_lld(const struct link *link, FILE *log, struct buffer *shared_object)
{
    struct scratch_file output = scratch_file_open((struct bytes){0});
    bool linked = scratch_file_take_stdout(&output) &&
                  shim_lld(link->words, link->word_count, log) &&
                  scratch_file_read(&output, shared_object);
    scratch_file_close(&output);
    return linked;
}

void linker_link(struct job *job, LLVMMemoryBufferRef object)
{
    struct link link = {0};
    struct buffer shared_object = {0};
    struct bytes contents = {LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
    if (link_prepare(&link, contents, job->log)) {
        job->spoiled = !run_lld(&link, job->log, &shared_object);
        if (!job->spoiled)
            message_put(&job->reply, WEFT_REPLY_RESULT, shared_object.data, shared_object.size);
    }
    while (link.file_count)
        scratch_file_close(&link.files[--link.file_count]);
    buffer_finish(&shared_object);
}

/* Stands in for the functions that register the LLVM targets that are not linked in. */
void linker_absent_target(void);
void linker_absent_target(void)
{
}
