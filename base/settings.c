/* The kinds of value, the table of settings, and the reading of the environment by it. */
#include "base/settings.h"

#include "base/buffer.h"
#include "base/log.h"
#include "base/os/file.h"
#include "base/os/lock.h"
#include "base/os/system.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* Values are numbers, units, words and lists, in any letter case and with blanks between them.
 * Each take_* function moves `text` past what it matched and the blanks after that. */
static bool take_symbol(const char **text, char symbol)
{
    if (tolower((unsigned char)**text) != symbol)
        return false;
    *text = skip_blanks(*text + 1);
    return true;
}

static bool take_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0 || isalnum((unsigned char)(*text)[length]))
        return false;
    *text = skip_blanks(*text + length);
    return true;
}

static bool take_number(const char **text, uint64_t most, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(*text, &end, 10);
    *text = skip_blanks(end);
    return errno == 0 && *number <= most;
}

/* A parser stores what `text` means in `field`, a member of struct settings, or returns false and
 * leaves the field alone. The text starts with no blank. */
typedef bool parser(const char *text, void *field);

static bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return true;
}

/* Only a shell expands a tilde. Taken as it stands, it would make a folder named "~". */
static bool parse_path(const char *text, void *field)
{
    return *text != '~' && parse_text(text, field);
}

static bool parse_existing_folder(const char *text, void *field)
{
    return file_status(text).kind == FILE_FOLDER && parse_text(text, field);
}

/* Compilers call this machine's CPU "native". */
static bool parse_cpu(const char *text, void *field)
{
    return strcasecmp(text, "native") == 0 || parse_text(text, field);
}

static bool parse_switch(const char *text, void *field)
{
    static const char *const words[] = {"0", "1", "off", "on", "no", "yes", "false", "true"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        const char *rest = text;
        if (take_word(&rest, words[i]) && !*rest) {
            *(bool *)field = i % 2;
            return true;
        }
    }
    return false;
}

static bool parse_check_level(const char *text, void *field)
{
    bool is_on;
    if (parse_switch(text, &is_on))
        *(enum check_level *)field = is_on ? CHECK_CHEAP : CHECK_NOTHING;
    else if (take_word(&text, "all") && !*text)
        *(enum check_level *)field = CHECK_ALL;
    else
        return false;
    return true;
}

static bool parse_count(const char *text, unsigned most, unsigned *field)
{
    uint64_t count;
    if (!take_number(&text, most, &count) || *text || count == 0)
        return false;
    *field = (unsigned)count;
    return true;
}

static bool parse_width(const char *text, void *field)
{
    uint64_t width;
    if (!take_number(&text, 128, &width) || *text || __builtin_popcountll(width) != 1)
        return false;
    *(unsigned *)field = (unsigned)width;
    return true;
}

static bool parse_bytes(const char *text, void *field)
{
    uint64_t count;
    if (!take_number(&text, UINT64_MAX, &count))
        return false;
    unsigned shift = 0;
    for (unsigned unit = 0; unit < 4 && shift == 0; unit++)
        if (take_symbol(&text, "kmgt"[unit]))
            shift = 10 * (unit + 1);
    if (!shift || !take_word(&text, "ib"))
        take_word(&text, "b");
    if (*text || count > UINT64_MAX >> shift)
        return false;
    *(uint64_t *)field = count << shift;
    return true;
}

static bool parse_bytes_between(const char *text, uint64_t least, uint64_t most, uint64_t *field)
{
    uint64_t bytes;
    if (!parse_bytes(text, &bytes) || bytes < least || bytes > most)
        return false;
    *field = bytes;
    return true;
}

#define BOUNDED(name, parse, ...)                                                                  \
    static bool name(const char *text, void *field)                                                \
    {                                                                                              \
        return parse(text, __VA_ARGS__, field);                                                    \
    }
BOUNDED(parse_thread_count, parse_count, MOST_THREADS)
BOUNDED(parse_device_count, parse_count, MOST_DEVICES)
BOUNDED(parse_group_size, parse_count, MOST_GROUP_ITEMS)
/* In milliseconds, the most still fits poll's int. */
BOUNDED(parse_seconds, parse_count, 1000000)
/* With less than 64 MiB, the compiler cannot start. */
BOUNDED(parse_compiler_bytes, parse_bytes_between, 64 << 20, INT64_MAX)
BOUNDED(parse_local_bytes, parse_bytes_between, 1 << 10, MOST_LOCAL_BYTES)

/* PoCL's setting counts GiB. */
static bool parse_memory_bytes(const char *text, void *field)
{
    unsigned gibibytes;
    if (!parse_count(text, 4096, &gibibytes))
        return parse_bytes_between(text, 1 << 20, INT64_MAX, field);
    *(uint64_t *)field = (uint64_t)gibibytes << 30;
    return true;
}

struct named_bits {
    const char *name;
    unsigned bits;
};

/* `words` ends with one that has no name. */
static bool parse_set(const char *text, const struct named_bits *words, unsigned *field)
{
    unsigned set = 0;
    do {
        const struct named_bits *word = words;
        while (!take_word(&text, word->name))
            if (!(++word)->name)
                return false;
        set |= word->bits;
        take_symbol(&text, ',');
    } while (*text);
    *field = set;
    return true;
}

static bool parse_topics(const char *text, void *field)
{
    static const struct named_bits words[] = {
        {"errors", LOG_ERRORS},
        {"build", LOG_BUILD},
        {"cache", LOG_CACHE},
        {"vectorizer", LOG_VECTORIZER},
        {"threads", LOG_THREADS},
        {"profile", LOG_PROFILE},
        {"all", ~0U},
        {"none", 0},
        {0},
    };
    return parse_set(text, words, field);
}

static bool parse_device_types(const char *text, void *field)
{
    static const struct named_bits words[] = {
        {"cpu", DEVICE_CPU}, {"gpu", DEVICE_GPU}, {"accelerator", DEVICE_ACCELERATOR}, {0}};
    return parse_set(text, words, field);
}

static bool add_cpu(struct affinity_setting *affinity, uint16_t cpu)
{
    for (unsigned i = 0; i < affinity->cpu_count; i++)
        if (affinity->cpus[i] == cpu)
            return true;
    if (affinity->cpu_count == MOST_THREADS)
        return false;
    affinity->cpus[affinity->cpu_count++] = cpu;
    return true;
}

static bool take_cpu_range(const char **text, struct affinity_setting *affinity)
{
    uint64_t first, last;
    if (!take_number(text, UINT16_MAX, &first))
        return false;
    last = first;
    if (take_symbol(text, '-') && (!take_number(text, UINT16_MAX, &last) || last < first))
        return false;
    for (uint64_t cpu = first; cpu <= last; cpu++)
        if (!add_cpu(affinity, (uint16_t)cpu))
            return false;
    return true;
}

static bool parse_affinity(const char *text, void *field)
{
    struct affinity_setting affinity = {.mode = AFFINITY_LIST};
    bool is_on;
    if (parse_switch(text, &is_on)) {
        affinity.mode = is_on ? AFFINITY_ON : AFFINITY_OFF;
    } else {
        do {
            if (!take_cpu_range(&text, &affinity))
                return false;
        } while (take_symbol(&text, ','));
        if (*text)
            return false;
    }
    *(struct affinity_setting *)field = affinity;
    return true;
}

enum { MOST_NAMES = 3 };

struct setting {
    const char *names[MOST_NAMES]; /* its own, then aliases; the first that is set counts */
    size_t offset;
    parser *parse;
    const char *values;
    const char *initial; /* the default, where it can be written as a value */
    const char *meaning;
};

#define FIELD(name) offsetof(struct settings, name)

/* clang-format off */
static const struct setting table[] = {
    {{"WEFT_THREADS", "POCL_CPU_MAX_CU_COUNT", "POCL_MAX_PTHREAD_COUNT"},
     FIELD(threads), parse_thread_count, "a number from 1 to 1024", NULL,
     "Driver threads, which are the device's compute units. Unset: one for each CPU of the "
     "affinity mask, capped by the cgroup's quota."},
    {{"WEFT_AFFINITY", "POCL_AFFINITY"},
     FIELD(affinity), parse_affinity, "0, 1 or a CPU list such as 0-3,8", NULL,
     "Whether driver threads are pinned, or to which CPUs. Write CPU 0 or 1 alone as `0-0` or "
     "`1-1`. Unset: pinned when there is a thread for each core or each CPU of the mask."},
    {{"WEFT_DEVICE_TYPE"},
     FIELD(device_types), parse_device_types, "a list of cpu, gpu and accelerator", "cpu",
     "The types that each device [claims to have](../guide/gpu-ci.md#looking-like-the-target)."},
    {{"WEFT_DEVICES"},
     FIELD(devices), parse_device_count, "a number from 1 to 64", "1",
     "How many devices the platform has. They [divide the threads]"
     "(../internals/scheduling.md#several-devices)."},
    {{"WEFT_MAX_GROUP_SIZE", "POCL_MAX_WORK_GROUP_SIZE"},
     FIELD(most_group_items), parse_group_size, "a number from 1 to 8192", "8192",
     "The most work-items in a group."},
    {{"WEFT_LOCAL_MEMORY", "POCL_CPU_LOCAL_MEM_SIZE"},
     FIELD(local_bytes), parse_local_bytes, "bytes from 1K to 2M, with an optional K or M", "2M",
     "The most local memory for a group."},
    {{"WEFT_MEMORY_LIMIT", "POCL_MEMORY_LIMIT"},
     FIELD(memory_bytes), parse_memory_bytes,
     "bytes from 1M, with an optional K, M or G, or a number of GiB up to 4096", NULL,
     "Each device's global memory, past which allocations fail. Unset: the machine's memory is "
     "reported, and the system sets the limit."},
    {{"WEFT_WIDTH"},
     FIELD(width), parse_width, "1, 2, 4, 8, 16, 32, 64 or 128", NULL,
     "Work-items that run together; 1 is scalar. Unset: chosen for each kernel."},
    {{"WEFT_CPU"},
     FIELD(cpu), parse_cpu, "an LLVM CPU name", NULL,
     "The CPU to generate code for. Unset: this machine's."},
    {{"WEFT_BUILD_FLAGS", "POCL_EXTRA_BUILD_FLAGS"},
     FIELD(build_flags), parse_text, "build options", NULL,
     "Added to the options of every build."},
    {{"WEFT_CHECK"},
     FIELD(check), parse_check_level, "0, 1 or all", "0",
     "Whether kernels are [checked](../guide/debugging.md#checking-a-kernel) for bad accesses, "
     "divergent barriers and local races; with `all`, also for global races and uninitialized memory."},
    {{"WEFT_CHECK_JOURNAL"},
     FIELD(check_journal), parse_path, "a file that exists", NULL,
     "Where `weft check`, which sets it, collects the reports of a program's processes."},
    {{"WEFT_TUNING"},
     FIELD(tuning), parse_switch, "0 or 1", "1",
     "Whether versions of a kernel are [timed against each other](../internals/vectorizer.md#tuning) "
     "as it runs, and a kernel's first small launches get quick code."},
    {{"WEFT_CACHE", "POCL_KERNEL_CACHE"},
     FIELD(cache), parse_switch, "0 or 1", "1",
     "Whether compiled kernels are kept on disk."},
    {{"WEFT_CACHE_DIR", "POCL_CACHE_DIR"},
     FIELD(cache_folder), parse_path, "a folder, with no `~`", NULL,
     "Where they are kept. Unset: `weft` under `XDG_CACHE_HOME` or `~/.cache`."},
    {{"WEFT_CACHE_SIZE"},
     FIELD(cache_bytes), parse_bytes, "bytes, with an optional K, M or G", "1G",
     "The size past which old entries leave the cache."},
    {{"WEFT_COMPILE_SECONDS"},
     FIELD(compile_seconds), parse_seconds, "a number from 1 to 1000000", "600",
     "How long one build, or one kernel's machine code, may take."},
    {{"WEFT_COMPILE_MEMORY"},
     FIELD(compile_bytes), parse_compiler_bytes, "bytes from 64M, with an optional K, M or G", "8G",
     "How much memory a compiler's process may allocate."},
    {{"WEFT_SPIRV_TRANSLATOR"},
     FIELD(spirv_translator), parse_text, "a program", NULL,
     "The `llvm-spirv` that reads SPIR-V. Unset: the newest that is installed."},
    {{"WEFT_PASSES"},
     FIELD(passes), parse_text, "a list of verify, time, trace, quick, no-PASS and CHOICE", NULL,
     "For work on the compiler: verifies the IR after each pass, adds each pass's time or effect "
     "to `WEFT_LOG=vectorizer`, asks for quick code, switches an optional pass off, or starts with one of "
     "[tuning's choices](../internals/vectorizer.md#tuning)."},
    {{"WEFT_DUMP"},
     FIELD(dump_folder), parse_existing_folder, "a folder that exists", NULL,
     "Where the compiler writes a kernel's IR after each step, and its assembly. The cache is then "
     "not used."},
    {{"WEFT_LOG"},
     FIELD(log), parse_topics,
     "a list of errors, build, cache, vectorizer, threads and profile, or all", "none",
     "What to report on stderr."},
    {{"WEFT_TRACE"},
     FIELD(trace), parse_path, "a file, with no `~`", NULL,
     "Where to write a trace of commands, chunks and builds. `%p` stands for the process id."},
};
/* clang-format on */

static const struct setting *const table_end = table + sizeof table / sizeof *table;

/* The first of the setting's names that has a value, or NULL. */
static const char *find_value(const struct setting *setting,
                              const char *(*lookup)(const char *name), const char **value)
{
    for (size_t i = 0; i < MOST_NAMES && setting->names[i]; i++) {
        *value = lookup(setting->names[i]);
        if (*value && *skip_blanks(*value))
            return setting->names[i];
    }
    return NULL;
}

static void read_setting(const struct setting *setting, void *field,
                         const char *(*lookup)(const char *name), FILE *warnings)
{
    if (setting->initial)
        setting->parse(setting->initial, field);
    const char *value, *name = find_value(setting, lookup, &value);
    if (name && !setting->parse(skip_blanks(value), field))
        fprintf(warnings, "weft: %s=%.*s is not %s; using the default\n", name,
                (int)strcspn(value, "\r\n"), value, setting->values);
}

void settings_read(struct settings *result, const char *(*lookup)(const char *name), FILE *warnings)
{
    *result = (struct settings){0};
    for (const struct setting *setting = table; setting < table_end; setting++)
        read_setting(setting, (char *)result + setting->offset, lookup, warnings);
}

void settings_document(FILE *output)
{
    for (const struct setting *setting = table; setting < table_end; setting++) {
        fprintf(output, "| `%s` | %s | %s", setting->names[0], setting->values, setting->meaning);
        if (setting->initial)
            fprintf(output, " Unset: `%s`.", setting->initial);
        fputs(" |", output);
        for (size_t i = 1; i < MOST_NAMES && setting->names[i]; i++)
            fprintf(output, " `%s`", setting->names[i]);
        fputs(" |\n", output);
    }
}

void settings_show(FILE *output)
{
    for (const struct setting *setting = table; setting < table_end; setting++) {
        fprintf(output, "  %-22s", setting->names[0]);
        const char *value, *name = find_value(setting, environment_get, &value);
        if (name)
            fprintf(output, " %s (from %s)\n", value, name);
        else
            fprintf(output, " %s (default)\n", setting->initial ? setting->initial : "unset");
    }
}

static struct settings current;

/* The copy outlives the host's changes to its environment. It leaves out the carriage return that
 * a job script with CRLF line ends puts after each value. */
static const char *copy_variable(const char *name)
{
    static char *copies[sizeof table / sizeof *table * MOST_NAMES];
    static size_t copy_count;
    const char *value = environment_get(name);
    if (!value)
        return NULL;
    size_t length = strlen(value);
    while (length > 0 && strchr(BLANKS, value[length - 1]))
        length--;
    return copies[copy_count++] = text_format("%.*s", (int)length, value);
}

static void read_environment(void)
{
    settings_read(&current, copy_variable, stderr);
}

const struct settings *settings(void)
{
    static struct once once;
    run_once(&once, read_environment);
    return &current;
}
