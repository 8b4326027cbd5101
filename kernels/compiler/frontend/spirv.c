/* SPIR-V to a module, by Khronos's translator. It runs as a program, because it exits on bad input.
 * The validator decides nothing, since it refuses ordinary output of Clang and DPC++. */
#include "base/os/file.h"
#include "base/os/helper.h"
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/module.h"
#include "weft/binary.h"
#include "weft/protocol.h"

#include <errno.h>
#include <llvm-c/Analysis.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5 };
/* The translator's time for a doubtful module: many times what a sound one takes. */
enum { LEAST_SECONDS = 3, BYTES_PER_SECOND = 32 << 10 };

/* The driver has checked that each instruction's length is sound. */
#define FOR_SPIRV(words, module)                                                                   \
    for (const uint32_t *words = (const uint32_t *)(module).data + HEADER_WORDS;                   \
         (const char *)words < (module).data + (module).size;                                      \
         words += *words >> SpvWordCountShift)

/* The triple and the data layout that Clang writes, which linked modules must agree on. */
static const char triple[] = "spir64-unknown-unknown";
static const char data_layout[] = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-"
                                  "v512:512-v1024:1024-G1";

static bool run_tool(const char *const *command, struct bytes input, unsigned cpu_seconds,
                     struct buffer *output, FILE *log)
{
    struct buffer errors = {0};
    enum tool_outcome outcome = helper_run_tool(command, input, cpu_seconds, output, &errors);
    if (outcome == TOOL_NOT_STARTED)
        fprintf(log, "error: cannot run %s: %s\n", command[0], strerror(errno));
    else if (outcome != TOOL_SUCCEEDED)
        fprintf(log, "error: %s %s the SPIR-V module\n%.*s", command[0],
                outcome == TOOL_KILLED ? "crashes or stalls on" : "rejects", (int)errors.size,
                errors.data);
    buffer_finish(&errors);
    return outcome == TOOL_SUCCEEDED;
}

static bool run_validator(const struct job *job, struct bytes spirv, FILE *findings)
{
    const char *command[] = {message_get(job->request, WEFT_REQUEST_VALIDATOR).data, NULL};
    struct buffer report = {0};
    bool is_valid = command[0] && run_tool(command, spirv, 0, &report, findings);
    buffer_finish(&report);
    return is_valid;
}

/* Some damage sends the translator into an endless loop, so a doubtful module has limited time. */
static LLVMModuleRef run_translator(struct job *job, struct bytes spirv, bool is_doubtful)
{
    const char *command[] = {message_text(job->request, WEFT_REQUEST_TRANSLATOR),
                             "-r",
                             "--spirv-target-env=CL2.0",
                             "-o",
                             "-",
                             NULL};
    unsigned seconds = is_doubtful ? LEAST_SECONDS + spirv.size / BYTES_PER_SECOND : 0;
    struct buffer bitcode = {0};
    LLVMModuleRef module = NULL;
    if (run_tool(command, spirv, seconds, &bitcode, job->log))
        module = module_load(job->context, buffer_bytes(&bitcode));
    buffer_finish(&bitcode);
    return module;
}

/* The translator takes a module that ends between two instructions for a whole one. */
static bool is_whole(struct bytes spirv, FILE *log)
{
    bool has_memory_model = false, has_entry_point = false, has_body = false;
    int open_functions = 0;
    FOR_SPIRV(words, spirv)
    {
        uint32_t opcode = *words & SpvOpCodeMask;
        has_memory_model |= opcode == SpvOpMemoryModel;
        has_entry_point |= opcode == SpvOpEntryPoint;
        has_body |= opcode == SpvOpLabel;
        open_functions += (opcode == SpvOpFunction) - (opcode == SpvOpFunctionEnd);
    }
    const char *missing = !has_memory_model              ? "OpMemoryModel"
                          : open_functions               ? "an OpFunctionEnd"
                          : has_entry_point && !has_body ? "its entry point's function"
                                                         : NULL;
    if (missing)
        fprintf(log, "error: the SPIR-V module is cut short or damaged: it lacks %s\n", missing);
    return !missing;
}

/* LLVM's passes trust their input, and the translator does not catch all damage. */
static bool is_sound(LLVMModuleRef module, FILE *log)
{
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
    if (is_broken)
        fprintf(log, "error: the SPIR-V module is damaged: %.2000s\n", message);
    LLVMDisposeMessage(message);
    return !is_broken;
}

/* What the validator finds goes to the log only to explain a failure. */
static LLVMModuleRef read_module(struct job *job)
{
    struct bytes spirv = message_get(job->request, WEFT_REQUEST_INPUT);
    struct text_stream findings;
    text_stream_open(&findings);
    bool is_doubtful = !run_validator(job, spirv, findings.file);
    text_stream_close(&findings);
    LLVMModuleRef module =
        is_whole(spirv, job->log) ? run_translator(job, spirv, is_doubtful) : NULL;
    if (!module || !is_sound(module, job->log)) {
        fputs(findings.text, job->log);
        module = NULL;
    }
    free(findings.text);
    return module;
}

/* The translator spells what the pointer points to into this name, and OpenCL C does not. */
static void unify_get_fence(LLVMModuleRef module)
{
    static const char stem[] = "_Z9get_fence";
    static const char name[] = "_Z9get_fencePU3AS4Kv";
    FOR_FUNCTIONS(function, module) {
        if (!LLVMIsDeclaration(function) || strncmp(ir_name(function), stem, strlen(stem)) != 0)
            continue;
        LLVMValueRef unified = LLVMGetNamedFunction(module, name);
        if (!unified)
            LLVMSetValueName2(function, name, strlen(name));
        else if (unified != function)
            LLVMReplaceAllUsesWith(function, unified);
    }
}

/* DPC++ links its own routine into each module, which only notes the failure. */
static void use_own_assertions(LLVMModuleRef module)
{
    static const char name[] = "__devicelib_assert_fail";
    LLVMValueRef theirs = LLVMGetNamedFunction(module, name);
    if (!theirs || LLVMIsDeclaration(theirs))
        return;
    LLVMSetValueName2(theirs, "", 0);
    LLVMValueRef ours = LLVMAddFunction(module, name, LLVMGlobalGetValueType(theirs));
    LLVMSetFunctionCallConv(ours, LLVMGetFunctionCallConv(theirs));
    LLVMReplaceAllUsesWith(theirs, ours);
    LLVMDeleteFunction(theirs);
}

/* The text that starts at a word of an instruction, or NULL. */
static const char *text_at(const uint32_t *words, uint32_t first)
{
    uint32_t length = *words >> SpvWordCountShift;
    bool ends = first < length && memchr(words + first, 0, (length - first) * sizeof *words);
    return ends ? (const char *)(words + first) : NULL;
}

static bool is_decoration(const uint32_t *words, uint32_t decoration)
{
    return (*words & SpvOpCodeMask) == SpvOpDecorate && *words >> SpvWordCountShift > 2 &&
           words[2] == decoration;
}

/* The translator names a variable by its linkage, or else by its OpName, which comes earlier. */
static LLVMValueRef variable_with_id(LLVMModuleRef module, struct bytes spirv, uint32_t id)
{
    const char *name = NULL;
    FOR_SPIRV(words, spirv)
    {
        if ((*words & SpvOpCodeMask) == SpvOpFunction)
            break;
        if (*words >> SpvWordCountShift < 2 || words[1] != id)
            continue;
        if ((*words & SpvOpCodeMask) == SpvOpName)
            name = text_at(words, 2);
        else if (is_decoration(words, SpvDecorationLinkageAttributes))
            name = text_at(words, 3);
    }
    return name ? LLVMGetNamedGlobal(module, name) : NULL;
}

/* The translator drops HostAccessINTEL, whose operands are an access and a name. */
static void keep_host_names(LLVMModuleRef module, struct bytes spirv)
{
    /* In SPV_INTEL_global_variable_decorations, and in SPV_INTEL_global_variable_host_access. */
    enum { EARLY_HOST_ACCESS = 6147, HOST_ACCESS = 6188 };
    FOR_SPIRV(words, spirv)
    {
        if (!is_decoration(words, EARLY_HOST_ACCESS) && !is_decoration(words, HOST_ACCESS))
            continue;
        LLVMValueRef variable = variable_with_id(module, spirv, words[1]);
        if (variable && text_at(words, 4))
            variables_add_name(variable, text_at(words, 4));
    }
}

LLVMModuleRef spirv_translate(struct job *job)
{
    LLVMModuleRef module = read_module(job);
    if (!module)
        return NULL;
    if (strncmp(LLVMGetTarget(module), triple, strlen("spir64")) != 0) {
        fputs("error: the module's addressing model is not Physical64\n", job->log);
        return NULL;
    }
    LLVMSetTarget(module, triple);
    LLVMSetDataLayout(module, data_layout);
    unify_get_fence(module);
    use_own_assertions(module);
    blocks_hide(module);
    keep_host_names(module, message_get(job->request, WEFT_REQUEST_INPUT));
    job->flags |= WEFT_PROGRAM_TRANSLATED;
    return module;
}
