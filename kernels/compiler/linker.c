/* Turns a kernel's object file into a shared object, with LLD and files in memory. */
#include "base/os/file.h"
#include "base/os/shared_object.h"
#include "kernels/compiler/embedded.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/shims/shims.h"
#include "weft/protocol.h"

#include <elf.h>
#include <llvm-c/Core.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* All that a kernel may import. The math functions also come with the suffix f. */
static const char *const string_imports[] = {"memcpy", "memmove", "memset", "memcmp", "bcmp"};
static const char *const math_imports[] = {
    "acos",  "acosh",     "asin",   "asinh",  "atan",      "atan2",  "atanh", "cbrt",
    "ceil",  "cos",       "cosh",   "erf",    "erfc",      "exp",    "exp10", "exp2",
    "expm1", "floor",     "fma",    "fmax",   "fmin",      "fmod",   "frexp", "hypot",
    "ldexp", "log",       "log10",  "log1p",  "log2",      "modf",   "pow",   "nearbyint",
    "rint",  "remainder", "remquo", "round",  "roundeven", "sin",    "sinh",  "sincos",
    "sqrt",  "tan",       "tanh",   "tgamma", "trunc",     "lgamma", "scalbn"};
/* Linked in from embedded_helpers(). */
static const char *const helpers[] = {HELPER_NAMES};

struct needs {
    bool math;
    bool helpers;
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
    return is_listed(symbol, math_imports, COUNT(math_imports), "f") ||
           !strcmp(symbol, "lgamma_r") || !strcmp(symbol, "lgammaf_r");
}

bool linker_imports(const char *symbol)
{
    return is_math(symbol) || is_listed(symbol, string_imports, COUNT(string_imports), "");
}

static bool note_import(struct job *job, const char *symbol, struct needs *needs)
{
    bool is_helper = is_listed(symbol, helpers, COUNT(helpers), "");
    needs->helpers |= is_helper;
    needs->math |= is_math(symbol);
    if (is_helper || linker_imports(symbol) || !strcmp(symbol, "_GLOBAL_OFFSET_TABLE_"))
        return true;
    fprintf(job->log, "error: the machine code needs '%s', which kernels cannot import\n", symbol);
    return false;
}

/* The object is the back end's own, so its tables are trusted. */
static bool check_imports(struct job *job, const char *object, struct needs *needs)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(object + header->e_shoff);
    bool allowed = true;
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_SYMTAB)
            continue;
        const Elf64_Sym *symbols = (const Elf64_Sym *)(object + table->sh_offset);
        const char *names = object + sections[table->sh_link].sh_offset;
        for (size_t i = 1; i < table->sh_size / sizeof *symbols; i++)
            if (symbols[i].st_shndx == SHN_UNDEF)
                allowed &= note_import(job, names + symbols[i].st_name, needs);
    }
    return allowed;
}

static bool is_for_this_machine(const char *object)
{
    const Elf64_Ehdr *native = (const Elf64_Ehdr *)embedded_helpers().data;
    return ((const Elf64_Ehdr *)object)->e_machine == native->e_machine;
}

static bool run_lld(struct job *job, struct bytes object, struct needs needs,
                    struct buffer *shared_object)
{
    struct scratch_file input = scratch_file_open(object);
    struct scratch_file support = scratch_file_open(embedded_helpers());
    /* Few segments, because a process can hold only so many mappings. */
    const char *arguments[16] = {"ld.lld",           "--shared",  "--threads=1", "-Bsymbolic",
                                 "--no-rosegment",   "-znorelro", "-znow",       "--gc-sections",
                                 "--hash-style=gnu", "-o",        "-",           input.path};
    size_t count = 0;
    while (arguments[count])
        count++;
    if (needs.helpers && is_for_this_machine(object.data))
        arguments[count++] = support.path;
    if (needs.math && is_for_this_machine(object.data))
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
    if (!check_imports(job, contents.data, &needs))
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
