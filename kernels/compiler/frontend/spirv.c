/* SPIR-V to a module, by Khronos's validator and translator. They run as programs, because the
 * translator exits on bad input. */
#include "base/transfer.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/module.h"
#include "weft/protocol.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As Clang writes them. */
static const char triple[] = "spir64-unknown-unknown";
static const char data_layout[] = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-"
                                  "v512:512-v1024:1024-G1";

/* A tool's standard input, output and error, in memory. */
struct streams {
    int files[3];
};

static int run_with(const char *const *command, struct streams streams)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, streams.files[i], i);
    posix_spawn_file_actions_addclose(&actions, WEFT_COMPILER_SOCKET);
    pid_t child = 0;
    errno = posix_spawn(&child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    return errno || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 ? -1 : status;
}

static bool run_tool(struct job *job, const char *const *command, struct record *output)
{
    struct streams streams = {{
        transfer_to_memory_file("input", record_get(job->request, WEFT_REQUEST_INPUT)),
        transfer_to_memory_file("output", (struct bytes){0}),
        transfer_to_memory_file("errors", (struct bytes){0}),
    }};
    int status = run_with(command, streams);
    struct record errors = {0};
    if (status < 0) {
        fprintf(job->log, "error: cannot run %s: %s\n", command[0], strerror(errno));
    } else if (status) {
        fprintf(job->log, "error: %s rejects the SPIR-V module\n", command[0]);
        if (transfer_read_file(streams.files[STDERR_FILENO], &errors))
            fwrite(errors.data, 1, errors.size, job->log);
    }
    bool succeeded = !status && transfer_read_file(streams.files[STDOUT_FILENO], output);
    record_finish(&errors);
    for (int i = 0; i < 3; i++)
        close(streams.files[i]);
    return succeeded;
}

static LLVMModuleRef run_tools(struct job *job)
{
    const char *validate[] = {record_text(job->request, WEFT_REQUEST_VALIDATOR), "/proc/self/fd/0",
                              NULL};
    const char *translate[] = {record_text(job->request, WEFT_REQUEST_TRANSLATOR),
                               "-r",
                               "--spirv-target-env=CL2.0",
                               "/proc/self/fd/0",
                               "-o",
                               "-",
                               NULL};
    struct record report = {0};
    struct record bitcode = {0};
    LLVMModuleRef module = NULL;
    if (run_tool(job, validate, &report) && run_tool(job, translate, &bitcode))
        module = module_load(job->context, record_bytes(&bitcode));
    record_finish(&report);
    record_finish(&bitcode);
    return module;
}

/* The translator spells what the pointer points to into this name, and OpenCL C does not. */
static void unify_get_fence(LLVMModuleRef module)
{
    static const char stem[] = "_Z9get_fence";
    static const char name[] = "_Z9get_fencePU3AS4Kv";
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (!LLVMIsDeclaration(function) ||
            strncmp(module_name_of(function), stem, strlen(stem)) != 0)
            continue;
        LLVMValueRef unified = LLVMGetNamedFunction(module, name);
        if (!unified)
            LLVMSetValueName2(function, name, strlen(name));
        else if (unified != function)
            LLVMReplaceAllUsesWith(function, unified);
    }
}

LLVMModuleRef spirv_translate(struct job *job)
{
    LLVMModuleRef module = run_tools(job);
    if (!module)
        return NULL;
    if (strncmp(LLVMGetTarget(module), triple, strlen("spir64")) != 0) {
        fputs("error: the module's addressing model is not Physical64\n", job->log);
        return NULL;
    }
    LLVMSetTarget(module, triple);
    LLVMSetDataLayout(module, data_layout);
    unify_get_fence(module);
    return module;
}
