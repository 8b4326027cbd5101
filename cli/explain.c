/* weft explain: builds a file and asks the compiler about each kernel, with no launch. */
#include "base/os/file.h"
#include "base/settings.h"
#include "cli/commands.h"
#include "cli/library.h"
#include "driver/code/machine_code.h"
#include "driver/compiler/build_options.h"
#include "driver/compiler/compilation.h"
#include "driver/compiler/compiler_client.h"
#include "weft/protocol.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct question {
    const char *path;
    const char *kernel; /* or NULL for all */
    struct weft_variant variant;
    struct build_options options;
};

static bool parse_local_size(const char *text, uint32_t size[3])
{
    size[0] = size[1] = size[2] = 1;
    for (int i = 0; i < 3 && isdigit((unsigned char)*text); i++) {
        char *end;
        unsigned long number = strtoul(text, &end, 10);
        if (number < 1 || number > UINT16_MAX)
            return false;
        size[i] = (uint32_t)number;
        if (*end != ',')
            return !*end;
        text = end + 1;
    }
    return false;
}

/* The shell has parted the words already, and they must stay whole. */
static void append_word(struct buffer *text, const char *word)
{
    for (; *word; word++) {
        if (strchr("\" \\", *word))
            buffer_append(text, "\\", 1);
        buffer_append(text, word, 1);
    }
    buffer_append(text, " ", 1);
}

/* Returns an exit status. Words that are not the command's own go to `build_text`. */
static int parse_words(struct question *question, char **words, struct buffer *build_text)
{
    for (; *words; words++) {
        bool is_kernel = !strcmp(*words, "--kernel"), is_local = !strcmp(*words, "--local");
        if ((is_kernel || is_local) && !words[1])
            return usage_error("%s needs a value", *words);
        if (is_kernel) {
            question->kernel = *++words;
        } else if (is_local) {
            if (!parse_local_size(*++words, question->variant.local_size))
                return usage_error("'%s' is not a local size such as 64 or 16,16", *words);
        } else if (!strcmp(*words, "--ir")) {
            question->variant.flags |= WEFT_VARIANT_SHOW_IR;
        } else if (!strcmp(*words, "--assembly")) {
            question->variant.flags |= WEFT_VARIANT_SHOW_ASSEMBLY;
        } else if (!question->path && **words != '-') {
            question->path = *words;
        } else {
            append_word(build_text, *words);
        }
    }
    return question->path ? EXIT_SUCCESS : usage_error("explain needs a file");
}

static int parse(struct question *question, char **words)
{
    struct buffer text = {0};
    int status = parse_words(question, words, &text);
    buffer_append(&text, "", 1);
    if (status == EXIT_SUCCESS &&
        !(build_options_add(&question->options, text.data, BUILD_STEP_COMPILE) &&
          build_options_add(&question->options, settings()->build_flags, BUILD_STEP_COMPILE)))
        status = usage_error("%s", question->options.fault);
    buffer_finish(&text);
    return status;
}

/* Says on stderr why, if it fails. */
static struct binary *build(const struct question *question, struct bytes source)
{
    struct buffer request = {0};
    message_put_number(&request, WEFT_REQUEST_ACTION, WEFT_ACTION_COMPILE);
    message_put_number(&request, WEFT_REQUEST_TYPE, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    message_put_number(&request, WEFT_REQUEST_FLAGS,
                       question->options.flags | WEFT_PROGRAM_LINES | WEFT_PROGRAM_NAMES);
    message_put(&request, WEFT_REQUEST_INPUT, source.data, source.size);
    buffer_append(&request, question->options.clang_words.data, question->options.clang_words.size);
    struct compilation compilation;
    struct binary *binary = NULL;
    const char *fault = NULL;
    if (compilation_run(&compilation, compilation_key(buffer_bytes(&request)), &request))
        binary = binary_from_message(compilation.result, &fault);
    fputs(compilation_log(&compilation), stderr);
    if (!binary)
        fprintf(stderr, "weft: cannot build %s%s%s\n", question->path, fault ? ": " : "",
                fault ? fault : "");
    compilation_finish(&compilation);
    buffer_finish(&request);
    return binary;
}

/* The local size that a launch would have compiled in. */
static bool settle_local_size(uint32_t size[3], const struct function *function)
{
    if ((uint64_t)size[0] * size[1] * size[2] > function->most_group_items) {
        fprintf(stderr, "weft: the groups of %s have at most %zu work-items\n", function->name,
                function->most_group_items);
        return false;
    }
    for (int i = 0; i < 3; i++)
        if (!(function->flags & WEFT_KERNEL_OBSERVES_GROUPS))
            size[i] = 0;
        else if (function->required_size[0])
            size[i] = (uint32_t)function->required_size[i];
    return true;
}

static bool explain_function(const struct function *function, struct weft_variant variant)
{
    if (!settle_local_size(variant.local_size, function))
        return false;
    struct buffer arguments = {0};
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        struct weft_variant_argument argument = {.kind = function->parameters[i].kind,
                                                 .offset = function->parameters[i].offset};
        buffer_append(&arguments, &argument, sizeof argument);
    }
    struct compilation compilation;
    bool compiled = machine_code_explain(&compilation, function, variant, buffer_bytes(&arguments));
    fputs(compilation_log(&compilation), compiled ? stdout : stderr);
    compilation_finish(&compilation);
    buffer_finish(&arguments);
    return compiled;
}

static bool explain_binary(const struct question *question, const struct binary *binary)
{
    size_t count = 0;
    bool compiled = true;
    for (size_t i = 0; i < binary->function_count; i++) {
        if (question->kernel && strcmp(question->kernel, binary->functions[i].name) != 0)
            continue;
        if (count++)
            putchar('\n');
        compiled &= explain_function(&binary->functions[i], question->variant);
    }
    if (!count)
        fprintf(stderr, "weft: %s has no kernel%s%s\n", question->path, question->kernel ? " " : "",
                question->kernel ? question->kernel : "");
    return count && compiled;
}

static bool explain_file(const struct question *question)
{
    struct library library;
    if (!library_open(&library))
        return false;
    compiler_use_beside(library.path);
    struct buffer source = {0};
    struct binary *binary = NULL;
    if (file_read(question->path, false, &source))
        binary = build(question, buffer_bytes(&source));
    else
        fprintf(stderr, "weft: cannot read %s: %s\n", question->path, strerror(errno));
    bool explained = binary && explain_binary(question, binary);
    binary_release(binary);
    buffer_finish(&source);
    return explained;
}

int explain_command(char **arguments)
{
    struct question question = {.variant.flags = WEFT_VARIANT_COMPACT | WEFT_VARIANT_DISJOINT};
    int status = parse(&question, arguments);
    if (status == EXIT_SUCCESS && !explain_file(&question))
        status = EXIT_FAILURE;
    buffer_finish(&question.options.clang_words);
    return status;
}
