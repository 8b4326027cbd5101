/* OpenCL C to a module: Clang's command line, the files that it sees and those that it read. */
#include "base/digest.h"
#include "base/embed.h"
#include "base/os/file.h"
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/shims/shims.h"
#include "weft/binary.h"
#include "weft/language.h"
#include "weft/protocol.h"

#include <stdlib.h>
#include <string.h>

EMBED(static, embedded_base_header, BASE_HEADER_PATH)
EMBED(static, embedded_prelude, PRELUDE_PATH)

/* Folders that exist only for Clang. The second holds clCompileProgram's headers. */
#define BUILTIN_FOLDER "/<weft>"
#define HEADER_FOLDER "/<headers>"

#define ENABLE(name, ...) ",+" #name
/* Clang defines most extensions' macros only from OpenCL C 2.0 on. */
#define DEFINE(name, ...) "-D" #name "=1",

static const char *const leading_arguments[] = {
    "-triple=spir64-unknown-unknown",
    "-O2", /* for alias metadata and inline definitions: no pass is run */
    "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info",
    "-fc++-static-destructors=none", /* no kernel could see what they do */
    "-cl-ext=-all" WEFT_LANGUAGE_EXTENSIONS(ENABLE) WEFT_LANGUAGE_FEATURES(ENABLE),
    WEFT_LANGUAGE_EXTENSIONS(DEFINE) "-DCL_VERSION_3_1=310",
    /* The device does not list it: the conformance suite takes the name for a misspelling. */
    "-Dcl_khr_work_group_uniform_arithmetic=1",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-ferror-limit",
    "50",
    "-include" BUILTIN_FOLDER "/prelude.h",
};

/* Older compilers only warned of these, and programs in use have them. */
static const char *const tolerated[] = {
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
};

static bool has_option(const struct job *job, const char *wanted, size_t length)
{
    struct bytes rest = job->request;
    for (struct bytes option; message_next(&rest, WEFT_REQUEST_OPTION, &option);)
        if (!strncmp(option.data, wanted, length))
            return true;
    return false;
}

static bool has_strict_aliasing(const struct job *job)
{
    return has_option(job, "-cl-strict-aliasing", sizeof "-cl-strict-aliasing");
}

static void mark_strict_aliasing(LLVMModuleRef module)
{
    LLVMAttributeRef mark = LLVMCreateStringAttribute(
        LLVMGetModuleContext(module), WEFT_STRICT_ALIASING, strlen(WEFT_STRICT_ALIASING), "", 0);
    FOR_FUNCTIONS(function, module)
        if (!LLVMIsDeclaration(function))
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, mark);
}

static bool mentions(struct bytes text, const char *word)
{
    return text.size && memmem(text.data, text.size, word, strlen(word));
}

static const char *debug_information(const struct job *job)
{
    const uint64_t stepping = WEFT_PROGRAM_DEBUG | WEFT_PROGRAM_UNOPTIMIZED;
    if (job->flags & WEFT_PROGRAM_NAMES || (job->flags & stepping) == stepping)
        return "-debug-info-kind=standalone";
    if (job->flags & (WEFT_PROGRAM_LINES | WEFT_PROGRAM_DEBUG))
        return "-debug-info-kind=line-tables-only";
    return NULL;
}

static void add_word(struct job *job, struct list *words, const char *word)
{
    list_append(&job->arena, words, (char *)word);
}

/* Clang 22 lacks OpenCL C 3.1, which is 3.0 with extensions that Weft always has. */
static void add_option(struct job *job, struct list *words, const char *option)
{
    bool is_3_1 = !strcmp(option, "-cl-std=CL3.1");
    if (!strncmp(option, "-cl-std=", strlen("-cl-std=")))
        add_word(job, words, is_3_1 ? "-D__WEFT_OPENCL_C_3_1" : "-U__WEFT_OPENCL_C_3_1");
    if (strcmp(option, "-cl-strict-aliasing") != 0) /* Clang would warn of it */
        add_word(job, words, is_3_1 ? "-cl-std=CL3.0" : option);
}

static struct list command_line(struct job *job, bool has_extensions)
{
    struct list words = {0};
    for (size_t i = 0; i < COUNT_OF(leading_arguments); i++)
        add_word(job, &words, leading_arguments[i]);
    for (size_t i = 0; i < COUNT_OF(tolerated) && !has_option(job, "-Werror", sizeof "-Werror");
         i++)
        add_word(job, &words, tolerated[i]);
    if (!has_strict_aliasing(job))
        add_word(job, &words, "-relaxed-aliasing");
    bool is_cxx = has_option(job, "-cl-std=CLC++", strlen("-cl-std=CLC++"));
    add_word(job, &words, is_cxx ? "-xclcpp" : "-xcl");
    if (!has_extensions)
        add_word(job, &words, "-D__WEFT_WITHOUT_EXTENSIONS");
    if (message_count(job->request, WEFT_REQUEST_HEADER))
        add_word(job, &words, "-I" HEADER_FOLDER);
    if (debug_information(job)) {
        add_word(job, &words, debug_information(job));
        add_word(job, &words, "-dwarf-version=4");
        add_word(job, &words, "-gembed-source");
    } else {
        /* The checking mode, which has line tables, names private variables by value names. */
        add_word(job, &words, "-discard-value-names");
    }
    add_word(job, &words,
             arena_format(&job->arena, "-D__OPENCL_VERSION__=3%u0",
                          (unsigned)message_number(job->request, WEFT_REQUEST_MINOR_VERSION)));
    struct bytes rest = job->request;
    for (struct bytes option; message_next(&rest, WEFT_REQUEST_OPTION, &option);)
        add_option(job, &words, option.data);
    add_word(job, &words, "-I.");
    return words;
}

/* Text that may expand __DATE__, __TIME__ or __TIMESTAMP__ gives another program each time. */
static void note_clock_macros(struct job *job, struct bytes text)
{
    if (mentions(text, "__DATE__") || mentions(text, "__TIME"))
        message_put_number(&job->reply, WEFT_REPLY_TRANSIENT, 1);
}

static void note_dependency(void *observer, const char *path)
{
    struct job *job = observer;
    struct digest digest = digest_of_path(path);
    size_t opened = message_open(&job->reply, WEFT_REPLY_DEPENDENCY);
    message_put_text(&job->reply, WEFT_FILE_PATH, path);
    message_put(&job->reply, WEFT_FILE_DIGEST, &digest, sizeof digest);
    message_close(&job->reply, opened);

    struct buffer contents = {0};
    if (digest.high && file_read(path, false, &contents))
        note_clock_macros(job, buffer_bytes(&contents));
    buffer_finish(&contents);
}

static struct shim_file file_at(struct job *job, const char *folder, const char *name,
                                struct bytes contents)
{
    return (struct shim_file){arena_format(&job->arena, "%s/%s", *name == '/' ? "" : folder, name),
                              contents.data, contents.size};
}

static struct shim_file *files_in_memory(struct job *job, size_t *count)
{
    struct shim_file *files = ARENA_NEW(&job->arena, struct shim_file,
                                        message_count(job->request, WEFT_REQUEST_HEADER) + 2);
    files[0] = file_at(job, BUILTIN_FOLDER, "prelude.h", embedded_prelude());
    files[1] = file_at(job, BUILTIN_FOLDER, "opencl-c-base.h", embedded_base_header());
    *count = 2;
    struct bytes rest = job->request;
    for (struct bytes header; message_next(&rest, WEFT_REQUEST_HEADER, &header);)
        files[(*count)++] = file_at(job, HEADER_FOLDER, message_text(header, WEFT_FILE_PATH),
                                    message_get(header, WEFT_FILE_CONTENTS));
    return files;
}

static LLVMModuleRef run_clang(struct job *job, bool has_extensions, FILE *log)
{
    struct bytes source = message_get(job->request, WEFT_REQUEST_INPUT);
    const char *name = message_text(job->request, WEFT_REQUEST_SOURCE_NAME);
    struct list words = command_line(job, has_extensions);
    struct shim_clang_job clang = {
        .arguments = (const char *const *)words.items,
        .argument_count = words.count,
        .source = {*name ? name : "<source>", source.data, source.size},
        .will_access = note_dependency,
        .observer = job,
    };
    clang.files = files_in_memory(job, &clang.file_count);
    return shim_clang(job->context, &clang, log);
}

static bool mentions_intels_builtins(struct bytes text)
{
    return mentions(text, "intel_sub_group") || mentions(text, "intel_convert");
}

/* The prelude's declarations take longer than a small program. So a program that does not clearly
 * need them gets them only once it has failed for what may be the lack of one. */
static LLVMModuleRef compile(struct job *job)
{
    if (mentions_intels_builtins(job->request))
        return run_clang(job, true, job->log);
    struct text_stream log;
    text_stream_open(&log);
    LLVMModuleRef module = run_clang(job, false, log.file);
    text_stream_close(&log);
    struct bytes errors = {log.text, module ? 0 : log.size};
    if (mentions_intels_builtins(errors) || mentions(errors, "work_group_"))
        module = run_clang(job, true, job->log);
    else
        fputs(log.text, job->log);
    free(log.text);
    return module;
}

LLVMModuleRef source_compile(struct job *job)
{
    note_clock_macros(job, job->request);
    LLVMModuleRef module = compile(job);
    if (!module)
        return NULL;
    cxx_runtime_lower(job, module);
    blocks_hide(module);
    blocks_mend_comparisons(module);
    if (has_strict_aliasing(job))
        mark_strict_aliasing(module);
    return module;
}
