/* Numbers, units, words and lists, in any letter case and with blanks between them. */
#include "base/setting_values.h"

#include "base/log.h"
#include "base/os/file.h"
#include "base/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* Each take_* function moves `text` past what it matched and the blanks after that. */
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

bool parse_text(const char *text, void *field)
{
    *(const char **)field = text;
    return true;
}

/* Only a shell expands a tilde. Taken as it stands, it would make a folder named "~". */
bool parse_path(const char *text, void *field)
{
    return *text != '~' && parse_text(text, field);
}

bool parse_existing_folder(const char *text, void *field)
{
    return file_status(text).kind == FILE_FOLDER && parse_text(text, field);
}

/* Compilers call this machine's CPU "native". */
bool parse_cpu(const char *text, void *field)
{
    return strcasecmp(text, "native") == 0 || parse_text(text, field);
}

bool parse_switch(const char *text, void *field)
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

bool parse_check_level(const char *text, void *field)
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

bool parse_thread_count(const char *text, void *field)
{
    return parse_count(text, MOST_THREADS, field);
}

bool parse_device_count(const char *text, void *field)
{
    return parse_count(text, MOST_DEVICES, field);
}

bool parse_group_size(const char *text, void *field)
{
    return parse_count(text, MOST_GROUP_ITEMS, field);
}

/* In milliseconds, the most still fits poll's int. */
bool parse_seconds(const char *text, void *field)
{
    return parse_count(text, 1000000, field);
}

bool parse_width(const char *text, void *field)
{
    uint64_t width;
    if (!take_number(&text, 128, &width) || *text || __builtin_popcountll(width) != 1)
        return false;
    *(unsigned *)field = (unsigned)width;
    return true;
}

bool parse_bytes(const char *text, void *field)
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

/* With less than 64 MiB, the compiler cannot start. */
bool parse_compiler_bytes(const char *text, void *field)
{
    return parse_bytes_between(text, 64 << 20, INT64_MAX, field);
}

bool parse_local_bytes(const char *text, void *field)
{
    return parse_bytes_between(text, 1 << 10, MOST_LOCAL_BYTES, field);
}

/* PoCL's setting counts GiB. */
bool parse_memory_bytes(const char *text, void *field)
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

bool parse_topics(const char *text, void *field)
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

bool parse_device_types(const char *text, void *field)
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

bool parse_affinity(const char *text, void *field)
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
