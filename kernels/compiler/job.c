/* Sends each request to its action. */
#include "kernels/compiler/job.h"

#include "base/digest.h"
#include "base/os/clock.h"
#include "base/os/file.h"
#include "kernels/compiler/backend/backend.h"
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/module.h"
#include "weft/binary.h"
#include "weft/opencl.h"
#include "weft/protocol.h"

#include <inttypes.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void log_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *log)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *description = LLVMGetDiagInfoDescription(diagnostic);
    fprintf(log, "error: %s\n", description);
    LLVMDisposeMessage(description);
}

static LLVMModuleRef programs_link(struct job *job)
{
    /* A liberty that one input was not given is not taken with any. */
    uint64_t shared_flags = WEFT_PROGRAM_RELAXED_MATH | WEFT_PROGRAM_UNOPTIMIZED |
                            WEFT_PROGRAM_FLUSHES_DENORMALS | WEFT_PROGRAM_TRANSLATED;
    /* An executable's lone input is loaded lazily, since only what its kernels reach is needed. */
    bool is_lazy =
        message_count(job->request, WEFT_REQUEST_INPUT) == 1 &&
        message_number(job->request, WEFT_REQUEST_TYPE) == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    LLVMModuleRef linked = NULL;
    struct bytes rest = job->request;
    for (struct bytes input; message_next(&rest, WEFT_REQUEST_INPUT, &input);) {
        struct bytes bitcode = message_get(input, WEFT_PROGRAM_BITCODE);
        LLVMModuleRef module = (is_lazy ? module_load_lazily : module_load)(job->context, bitcode);
        if (!module || (linked && LLVMLinkModules2(linked, module)))
            return NULL;
        linked = linked ? linked : module;
        shared_flags &= message_number(input, WEFT_PROGRAM_FLAGS);
        job->flags |= message_number(input, WEFT_PROGRAM_FLAGS) & WEFT_PROGRAM_DEBUG;
    }
    job->flags |= shared_flags;
    return linked;
}

/* A program may have its own sinf or memset, and the builtins must still reach the C library's. */
static void avoid_import_name(struct job *job, LLVMValueRef global, const char **kernel)
{
    if (LLVMIsDeclaration(global) || !linker_imports(ir_name(global)))
        return;
    bool is_entry = *kernel && !strcmp(*kernel, ir_name(global));
    const char *renamed = arena_format(&job->arena, "%s.own", ir_name(global));
    LLVMSetValueName2(global, renamed, strlen(renamed));
    if (is_entry)
        *kernel = ir_name(global);
}

/* Clang saw the program's text and its embedded headers under names in angle brackets. Each gets a
 * folder of its own, named like a cache entry, so that its file can have a name to type. */
static const char *place_source(void *observer, const char *name, const char *text, size_t size)
{
    struct job *job = observer;
    const char *folder = message_get(job->request, WEFT_REQUEST_SOURCE_FOLDER).data;
    if (name[*name == '/'] != '<')
        return NULL;
    name = strchr(name, '/') ? strrchr(name, '/') + 1 : "source.cl";
    if (!folder || !size)
        return name;
    struct digest digest = digest_of((struct bytes){text, size});
    const char *path = arena_format(&job->arena, "%s/%016" PRIx64 "%016" PRIx64 ".weft-source/%s",
                                    folder, digest.high, digest.low, name);
    size_t opened = message_open(&job->reply, WEFT_REPLY_SOURCE);
    message_put_text(&job->reply, WEFT_FILE_PATH, path);
    message_put(&job->reply, WEFT_FILE_CONTENTS, text, size);
    message_close(&job->reply, opened);
    return path;
}

/* Code that is only to be read may be for another architecture. */
static const char *choose_cpu(struct job *job, bool will_run)
{
    const char *cpu = message_get(job->request, WEFT_REQUEST_CPU).data;
    if (!cpu || target_knows_cpu(cpu, will_run))
        return cpu;
    message_put_number(&job->reply, WEFT_REPLY_UNKNOWN_CPU, 1);
    return NULL;
}

static void generate_code(struct job *job)
{
    struct bytes variant = message_get(job->request, WEFT_REQUEST_VARIANT);
    struct bytes arguments = message_get(job->request, WEFT_REQUEST_ARGUMENTS);
    struct backend_request request = {
        .kernel = message_get(job->request, WEFT_REQUEST_KERNEL).data,
        .arguments = (const struct weft_variant_argument *)arguments.data,
        .argument_count = (unsigned)(arguments.size / sizeof *request.arguments),
        .dump_folder = message_get(job->request, WEFT_REQUEST_DUMP_FOLDER).data,
        .place_source = place_source,
        .observer = job,
    };
    LLVMModuleRef module =
        module_load_lazily(job->context, message_get(job->request, WEFT_REQUEST_INPUT));
    if (!module || variant.size != sizeof request.variant)
        return;
    memcpy(&request.variant, variant.data, sizeof request.variant);
    bool will_run = !(request.variant.flags & WEFT_VARIANT_UNLINKED);
    host_describe(job);
    request.cpu = choose_cpu(job, will_run);
    if (!request.kernel)
        variables_describe(job, module);
    FOR_FUNCTIONS(function, module)
        avoid_import_name(job, function, &request.kernel);
    FOR_GLOBALS(global, module)
        avoid_import_name(job, global, &request.kernel);

    const char *bad_word = backend_parse_pass_options(
        message_text(job->request, WEFT_REQUEST_PASSES), &request.passes);
    if (bad_word) {
        message_put(&job->reply, WEFT_REPLY_UNKNOWN_PASS, bad_word, strcspn(bad_word, ", \t"));
        request.passes = (struct pass_options){0};
    }

    char *message = NULL;
    bool is_quick = false;
    request.is_quick = &is_quick;
    clock_t start = clock();
    LLVMMemoryBufferRef object = NULL;
    backend_compile(module, &request, &object, &message);
    message_put_number(&job->reply, WEFT_REPLY_NANOSECONDS,
                       (uint64_t)(clock() - start) * (NANOSECONDS_PER_SECOND / CLOCKS_PER_SEC));
    fprintf(job->log, object ? "%s" : "error: %s\n", message);
    free(message);
    if (!object)
        return;
    message_put_number(&job->reply, WEFT_REPLY_QUICK, is_quick ? request.variant.quick_rounds : 0);
    if (will_run)
        linker_link(job, object);
    else
        message_put(&job->reply, WEFT_REPLY_RESULT, LLVMGetBufferStart(object),
                    LLVMGetBufferSize(object));
    LLVMDisposeMemoryBuffer(object);
}

static void act(struct job *job)
{
    LLVMModuleRef module = NULL;
    switch (message_number(job->request, WEFT_REQUEST_ACTION)) {
    case WEFT_ACTION_COMPILE:
        module = source_compile(job);
        break;
    case WEFT_ACTION_TRANSLATE:
        module = spirv_translate(job);
        break;
    case WEFT_ACTION_LINK:
        module = programs_link(job);
        break;
    case WEFT_ACTION_GENERATE:
        generate_code(job);
        break;
    default:
        fputs("error: weft-compiler and the driver are from different builds\n", job->log);
    }
    if (module)
        program_package(job, module);
}

void job_run(struct job *job)
{
    struct text_stream log;
    text_stream_open(&log);
    job->log = log.file;
    job->flags = message_number(job->request, WEFT_REQUEST_FLAGS);
    LLVMContextSetDiagnosticHandler(job->context, log_diagnostic, job->log);
    act(job);
    text_stream_close(&log);
    message_put(&job->reply, WEFT_REPLY_LOG, log.text, log.size);
    free(log.text);
    arena_finish(&job->arena);
}
