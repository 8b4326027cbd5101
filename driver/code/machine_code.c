/* Asks for a kernel's shared object and loads it. */
#include "driver/code/machine_code.h"

#include "base/cpu.h"
#include "base/log.h"
#include "base/os/lock.h"
#include "base/os/shared_object.h"
#include "base/os/system.h"
#include "base/settings.h"
#include "base/trace.h"
#include "driver/code/loader.h"
#include "driver/compiler/cache.h"
#include "driver/compiler/compilation.h"
#include "driver/object/context.h"
#include "weft/protocol.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* LLVM's names for CPUs, and the names of passes, are in lower case. */
static void put_in_lower_case(struct buffer *request, uint32_t tag, const char *text)
{
    size_t opened = message_open(request, tag);
    for (; *text; text++)
        buffer_append(request, &(char){(char)tolower((unsigned char)*text)}, 1);
    message_close(request, opened);
}

/* Only the compiler knows which names are good. */
static void warn_of_unknown_names(const struct compilation *compilation)
{
    static atomic_flag told_of_cpu = ATOMIC_FLAG_INIT, told_of_pass = ATOMIC_FLAG_INIT;
    if (message_number(compilation->reply, WEFT_REPLY_UNKNOWN_CPU) &&
        !atomic_flag_test_and_set(&told_of_cpu))
        log_warning(
            "WEFT_CPU=%s is not LLVM's name for a CPU of this architecture; using the default",
            settings()->cpu);
    const char *word = message_text(compilation->reply, WEFT_REPLY_UNKNOWN_PASS);
    if (*word && !atomic_flag_test_and_set(&told_of_pass))
        log_warning(
            "WEFT_PASSES has '%s', which is not verify, time, trace, or no- and an optional "
            "pass; using the default",
            word);
}

static bool has_fast_gathers;

static void ask_about_gathers(void)
{
    has_fast_gathers = system_has_fast_gathers();
}

static void describe_host(struct buffer *request)
{
    static struct once once;
    run_once(&once, ask_about_gathers);
    message_put(request, WEFT_REQUEST_HOST_CPU, cpu_identity(), sizeof(struct cpu_identity));
    message_put_number(request, WEFT_REQUEST_FAST_GATHERS, has_fast_gathers);
}

/* All of a request but the variant and the bitcode. */
static void describe(struct buffer *request, const struct function *function,
                     struct weft_variant variant, struct bytes arguments)
{
    message_put_number(request, WEFT_REQUEST_ACTION, WEFT_ACTION_GENERATE);
    if (function)
        message_put_text(request, WEFT_REQUEST_KERNEL, function->name);
    describe_host(request);
    if (settings()->cpu)
        put_in_lower_case(request, WEFT_REQUEST_CPU, settings()->cpu);
    if (settings()->passes)
        put_in_lower_case(request, WEFT_REQUEST_PASSES, settings()->passes);
    if (variant.flags & WEFT_VARIANT_DEBUG && cache_folder())
        message_put_text(request, WEFT_REQUEST_SOURCE_FOLDER, cache_folder());
    if (settings()->dump_folder)
        message_put_text(request, WEFT_REQUEST_DUMP_FOLDER, settings()->dump_folder);
    message_put(request, WEFT_REQUEST_ARGUMENTS, arguments.data, arguments.size);
}

/* The binary's digest stands for its bitcode, so a hit costs the same however large that is. */
static struct digest key_of(struct bytes description, struct weft_variant variant,
                            const struct binary *binary)
{
    variant.quick_rounds = 0;
    const struct digest parts[] = {digest_of(description),
                                   digest_of((struct bytes){(char *)&variant, sizeof variant}),
                                   binary->digest};
    return compilation_key((struct bytes){(const char *)parts, sizeof parts});
}

static bool generate(struct compilation *compilation, const struct binary *binary,
                     const struct function *function, struct weft_variant variant,
                     struct bytes arguments, enum machine_code_source source)
{
    struct buffer request = {0};
    describe(&request, function, variant, arguments);
    struct digest key = key_of(buffer_bytes(&request), variant, binary);
    bool found =
        !request.failed &&
        (compilation_recall(compilation, key) ||
         (variant.quick_rounds &&
          compilation_recall(compilation, compilation_quick_key(key, variant.quick_rounds))));
    if (!found && source != FROM_CACHE_ONLY) {
        struct bytes bitcode = message_get(binary->message, WEFT_PROGRAM_BITCODE);
        message_put(&request, WEFT_REQUEST_VARIANT, &variant, sizeof variant);
        message_put(&request, WEFT_REQUEST_INPUT, bitcode.data, bitcode.size);
        found = compilation_run(compilation, key, &request);
    }
    buffer_finish(&request);
    warn_of_unknown_names(compilation);
    return found;
}

static void keep_sources(struct bytes reply)
{
    for (struct bytes file; message_next(&reply, WEFT_REPLY_SOURCE, &file);)
        cache_keep_source(message_text(file, WEFT_FILE_PATH),
                          message_get(file, WEFT_FILE_CONTENTS));
}

/* Returns the cause of a failure, or NULL. */
static const char *load(struct machine_code *machine_code, const struct compilation *compilation)
{
    char *path = compilation->is_cached ? cache_trusted_path(compilation->key) : NULL;
    const char *cause = NULL;
    keep_sources(compilation->reply);
    loader_enter();
    machine_code->object = shared_object_load(path, compilation->result, &cause);
    const struct weft_code *code =
        machine_code->object ? shared_object_symbol(machine_code->object, WEFT_CODE_SYMBOL) : NULL;
    loader_leave();
    free(path);
    if (!machine_code->object)
        return cause;
    struct bytes variables = message_get(compilation->reply, WEFT_REPLY_VARIABLES);
    machine_code->variables = (struct buffer){0};
    if (variables.size)
        buffer_append(&machine_code->variables, variables.data, variables.size);
    if (!code || machine_code->variables.failed) {
        machine_code_finish(machine_code);
        machine_code->object = NULL;
        return code ? "out of host memory" : "the compiler's result has no entry point";
    }
    machine_code->code = *code;
    machine_code->is_quick = message_number(compilation->reply, WEFT_REPLY_QUICK);
    machine_code->key = compilation->key;
    machine_code->nanoseconds = message_number(compilation->reply, WEFT_REPLY_NANOSECONDS);
    machine_code->variable_bytes = message_number(compilation->reply, WEFT_REPLY_VARIABLE_BYTES);
    return NULL;
}

static struct weft_variant completed(struct weft_variant variant, const struct binary *binary,
                                     const struct function *function)
{
    if (binary->flags & WEFT_PROGRAM_RELAXED_MATH)
        variant.flags |= WEFT_VARIANT_RELAXED_MATH;
    if (binary->flags & WEFT_PROGRAM_UNOPTIMIZED)
        variant.flags |= WEFT_VARIANT_UNOPTIMIZED;
    if (binary->flags & WEFT_PROGRAM_DEBUG)
        variant.flags |= WEFT_VARIANT_LINES | WEFT_VARIANT_DEBUG;
    if (log_is_enabled(LOG_VECTORIZER))
        variant.flags |= WEFT_VARIANT_LINES | WEFT_VARIANT_EXPLAIN;
    if (!variant.width)
        variant.width = function ? settings()->width : 1;
    variant.sub_group_size = function_sub_group_size(function ? function : &(struct function){0});
    return variant;
}

static void log_report(const char *report)
{
    for (const char *end; (end = strchr(report, '\n')); report = end + 1)
        log_message(LOG_VECTORIZER, "%.*s", (int)(end - report), report);
}

static void end_trace_slice(const char *name, uint64_t start)
{
    char *label = trace_is_on() ? text_format("code for %s", name) : NULL;
    if (!label)
        return;
    trace_end(label, start);
    free(label);
}

cl_int machine_code_init(struct machine_code *machine_code, cl_context context,
                         const struct binary *binary, const struct function *function,
                         struct weft_variant variant, struct bytes arguments)
{
    const char *name = function ? function->name : "the program's variables";
    uint64_t start = trace_begin();
    struct compilation compilation;
    variant = completed(variant, binary, function);
    if (!generate(&compilation, binary, function, variant, arguments, FROM_CACHE_OR_COMPILER) &&
        variant.width != 1) {
        log_message(LOG_BUILD | LOG_VECTORIZER | LOG_ERRORS, "%s: trying scalar code after: %s",
                    name, compilation_log(&compilation));
        compilation_finish(&compilation);
        variant.width = 1;
        generate(&compilation, binary, function, variant, arguments, FROM_CACHE_OR_COMPILER);
    }
    if (compilation.result.data)
        log_report(compilation_log(&compilation));
    const char *cause =
        compilation.result.data ? load(machine_code, &compilation) : compilation_log(&compilation);
    if (cause)
        context_report(context, CL_OUT_OF_RESOURCES, "no machine code for %s: %s", name, cause);
    compilation_finish(&compilation);
    end_trace_slice(name, start);
    return cause ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

bool machine_code_compile(struct compilation *compilation, const struct function *function,
                          struct weft_variant variant, struct bytes arguments,
                          enum machine_code_source source)
{
    return generate(compilation, function->binary, function,
                    completed(variant, function->binary, function), arguments, source);
}

bool machine_code_load(struct machine_code *machine_code, const struct compilation *compilation)
{
    log_report(compilation_log(compilation));
    return !load(machine_code, compilation);
}

bool machine_code_explain(struct compilation *compilation, const struct function *function,
                          struct weft_variant variant, struct bytes arguments)
{
    variant.flags |= WEFT_VARIANT_LINES | WEFT_VARIANT_EXPLAIN | WEFT_VARIANT_UNLINKED;
    return machine_code_compile(compilation, function, variant, arguments, FROM_CACHE_OR_COMPILER);
}

void machine_code_finish(struct machine_code *machine_code)
{
    buffer_finish(&machine_code->variables);
    shared_object_retire(machine_code->object);
}
