/* Splits build options into words and looks each up. Only what the table knows reaches Clang. */
#include "driver/compiler/build_options.h"

#include "driver/compiler/spirv_tools.h"
#include "weft/binary.h"
#include "weft/protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPILE = BUILD_STEP_COMPILE, LINK = BUILD_STEP_LINK, BOTH = COMPILE | LINK };

enum form {
    FORM_FLAG,        /* the name alone, for the driver */
    FORM_CLANG_FLAG,  /* the name alone, for Clang too */
    FORM_CLANG_VALUE, /* the name and a value, joined or in the next word */
    FORM_PREFIX,      /* the name and any ending, for the driver */
    FORM_CLANG_PREFIX,
    FORM_STANDARD,
    FORM_SOURCE_NAME, /* the name alone, and a path in the next word */
};

struct option {
    const char *name;
    enum form form;
    unsigned steps;
    unsigned flags;
};

/* An option with no flag that does not reach Clang asks for what Weft always does, or allows what
 * it never does. The first match counts. */
static const struct option table[] = {
    {"-D", FORM_CLANG_VALUE, COMPILE, 0},
    {"-U", FORM_CLANG_VALUE, COMPILE, 0},
    {"-I", FORM_CLANG_VALUE, COMPILE, 0},
    {"-cl-std=", FORM_STANDARD, COMPILE, 0},
    {"-cl-single-precision-constant", FORM_CLANG_FLAG, COMPILE, 0},
    {"-cl-denorms-are-zero", FORM_FLAG, BOTH, WEFT_PROGRAM_FLUSHES_DENORMALS},
    {"-cl-fp32-correctly-rounded-divide-sqrt", FORM_CLANG_FLAG, COMPILE, 0},
    {"-cl-opt-disable", FORM_FLAG, BOTH, WEFT_PROGRAM_UNOPTIMIZED},
    {"-cl-strict-aliasing", FORM_CLANG_FLAG, COMPILE, 0},
    {"-cl-uniform-work-group-size", FORM_CLANG_FLAG, COMPILE, WEFT_PROGRAM_UNIFORM_GROUPS},
    {"-cl-no-subgroup-ifp", FORM_FLAG, BOTH, 0},
    {"-cl-mad-enable", FORM_CLANG_FLAG, BOTH, 0},
    {"-cl-no-signed-zeros", FORM_CLANG_FLAG, BOTH, 0},
    {"-cl-finite-math-only", FORM_CLANG_FLAG, BOTH, 0},
    {"-cl-unsafe-math-optimizations", FORM_CLANG_FLAG, BOTH, WEFT_PROGRAM_RELAXED_MATH},
    {"-cl-fast-relaxed-math", FORM_CLANG_FLAG, BOTH, WEFT_PROGRAM_RELAXED_MATH},
    {"-cl-kernel-arg-info", FORM_FLAG, BOTH, 0},
    {"-w", FORM_CLANG_FLAG, BOTH, 0},
    {"-W", FORM_CLANG_PREFIX, COMPILE, 0},
    {"-g", FORM_FLAG, BOTH, WEFT_PROGRAM_DEBUG},
    {"-g0", FORM_FLAG, BOTH, 0},
    {"-g1", FORM_FLAG, BOTH, WEFT_PROGRAM_DEBUG},
    {"-g2", FORM_FLAG, BOTH, WEFT_PROGRAM_DEBUG},
    {"-g3", FORM_FLAG, BOTH, WEFT_PROGRAM_DEBUG},
    {"-profiling", FORM_FLAG, BOTH, WEFT_PROGRAM_DEBUG},
    {"-s", FORM_SOURCE_NAME, COMPILE, 0},
    {"-O0", FORM_FLAG, BOTH, WEFT_PROGRAM_UNOPTIMIZED},
    {"-O", FORM_PREFIX, BOTH, 0},
    {"-create-library", FORM_FLAG, LINK, 0},
    {"-enable-link-options", FORM_FLAG, LINK, 0},
};

static const char *const standards[] = {
    "-cl-std=CL1.0", "-cl-std=CL1.1", "-cl-std=CL1.2",    "-cl-std=CL2.0",     "-cl-std=CL3.0",
    "-cl-std=CL3.1", "-cl-std=CLC++", "-cl-std=CLC++1.0", "-cl-std=CLC++2021",
};

static const char blanks[] = " \t\r\n\v\f";

struct parser {
    const char *rest;
    char *word; /* has room for any word of the text */
    bool quote_is_open;
    bool enables_link_options;
};

/* Appends the next word to parser->word, from `length` on. Returns false at the end of the text. */
static bool take_word(struct parser *parser, size_t length)
{
    const char *next = parser->rest + strspn(parser->rest, blanks);
    if (!*next)
        return false;
    for (; *next && (parser->quote_is_open || !strchr(blanks, *next)); next++) {
        if (*next == '\\' && next[1] && strchr("\" \\", next[1]))
            parser->word[length++] = *++next;
        else if (*next == '"')
            parser->quote_is_open = !parser->quote_is_open;
        else
            parser->word[length++] = *next;
    }
    parser->word[length] = '\0';
    parser->rest = next;
    return true;
}

static const struct option *find_option(const char *word)
{
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        size_t length = strlen(table[i].name);
        bool is_whole = table[i].form == FORM_FLAG || table[i].form == FORM_CLANG_FLAG ||
                        table[i].form == FORM_SOURCE_NAME;
        if (!strncmp(word, table[i].name, length) && !(is_whole && word[length]))
            return &table[i];
    }
    return NULL;
}

static const char *find_standard(const char *word)
{
    for (size_t i = 0; i < sizeof standards / sizeof *standards; i++)
        if (!strcasecmp(word, standards[i]))
            return standards[i];
    return NULL;
}

/* Returns what is wrong with the option, or NULL. */
static const char *apply_option(struct build_options *options, struct parser *parser,
                                enum build_step step)
{
    const char *word = parser->word;
    const struct option *option = find_option(word);
    if (!option)
        return "is not an option that Weft knows";
    if (!(option->steps & step))
        return step == BUILD_STEP_LINK ? "is not a linker option" : "is only for clLinkProgram";
    size_t length = strlen(option->name);
    if ((option->form == FORM_CLANG_VALUE || option->form == FORM_SOURCE_NAME) && !word[length] &&
        !(take_word(parser, length) && word[length]))
        return "needs a value";
    if (option->form == FORM_STANDARD)
        word = find_standard(word);
    if (!word)
        return "names none of CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, CL3.1, CLC++ and CLC++2021";
    if (!strcmp(word, "-cl-std=CL3.1") && !has_opencl_3_1())
        return "needs OpenCL 3.1, and so a SPIR-V translator of version 19 or later";
    if (option->form == FORM_SOURCE_NAME)
        message_put_text(&options->clang_words, WEFT_REQUEST_SOURCE_NAME, word + length);
    else if (option->form != FORM_FLAG && option->form != FORM_PREFIX)
        message_put_text(&options->clang_words, WEFT_REQUEST_OPTION, word);
    options->flags |= option->flags;
    if (!strcmp(word, "-g0"))
        options->flags &= ~(uint64_t)WEFT_PROGRAM_DEBUG;
    options->creates_library |= !strcmp(word, "-create-library");
    parser->enables_link_options |= !strcmp(word, "-enable-link-options");
    return parser->quote_is_open ? "lacks its closing quote" : NULL;
}

bool build_options_add(struct build_options *options, const char *text, enum build_step step)
{
    if (!text)
        return true;
    struct parser parser = {.rest = text, .word = malloc(strlen(text) + 1)};
    if (!parser.word) {
        options->clang_words.failed = true;
        return true;
    }
    const char *fault = NULL;
    while (!fault && take_word(&parser, 0))
        fault = apply_option(options, &parser, step);
    if (fault)
        snprintf(options->fault, sizeof options->fault, "'%.100s' %s", parser.word, fault);
    else if (parser.enables_link_options && !options->creates_library)
        snprintf(options->fault, sizeof options->fault,
                 "'-enable-link-options' needs '-create-library'");
    free(parser.word);
    return !options->fault[0];
}
