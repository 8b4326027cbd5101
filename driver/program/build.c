/* Each kind of build marks its devices as in progress, writes a request with no lock held, and
 * stores the outcome. All devices are the same CPU, so one request serves those built together. */
#include "driver/program/build.h"

#include "base/log.h"
#include "base/settings.h"
#include "driver/compiler/build_options.h"
#include "driver/compiler/compilation.h"
#include "driver/compiler/spirv_tools.h"
#include "driver/object/context.h"
#include "weft/protocol.h"

#include <stdlib.h>
#include <string.h>

/* What a kind of build makes, and how it fails. */
struct goal {
    cl_program_binary_type type;
    cl_int bad_options;
    cl_int failure;
};

static const struct goal building = {CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_BUILD_OPTIONS,
                                     CL_BUILD_PROGRAM_FAILURE};
static const struct goal compiling = {CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                                      CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE};
static const struct goal linking = {CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_LINKER_OPTIONS,
                                    CL_LINK_PROGRAM_FAILURE};

struct outcome {
    cl_int status;
    struct binary *binary; /* NULL on failure */
    char *log;             /* or NULL */
};

static char *copy_text(const char *text)
{
    return text ? strdup(text) : NULL;
}

static struct outcome failed(cl_int status, const char *fault)
{
    char *log = fault ? text_format("error: %s\n", fault) : NULL;
    if (!log)
        return (struct outcome){.status = CL_OUT_OF_HOST_MEMORY};
    return (struct outcome){.status = status, .log = log};
}

static bool is_listed(struct device_list list, cl_device_id device)
{
    for (cl_uint i = 0; i < list.count; i++)
        if (list.devices[i] == device)
            return true;
    return list.count == 0;
}

static cl_int begin(cl_program program, struct device_list devices)
{
    mutex_lock(&program->lock);
    const char *fault = program->kernel_count ? "the program has kernel objects" : NULL;
    for (cl_uint i = 0; i < program->device_count; i++)
        if (is_listed(devices, program->builds[i].device) &&
            program->builds[i].status == CL_BUILD_IN_PROGRESS)
            fault = "another build of the program is under way";
    for (cl_uint i = 0; i < program->device_count && !fault; i++)
        if (is_listed(devices, program->builds[i].device))
            program->builds[i].status = CL_BUILD_IN_PROGRESS;
    mutex_unlock(&program->lock);
    if (fault)
        context_report(program->context, CL_INVALID_OPERATION, "%s", fault);
    return fault ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static void store_outcome(struct device_build *build, const char *options, struct outcome outcome,
                          bool keeps_binary)
{
    free(build->options);
    free(build->log);
    build->options = copy_text(options);
    build->log = copy_text(outcome.log);
    build->status = outcome.binary ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    if (outcome.binary)
        binary_retain(outcome.binary);
    if (outcome.binary || !keeps_binary) {
        binary_release(build->binary);
        build->binary = outcome.binary;
    }
}

/* Takes over what `outcome` holds. */
static cl_int end(cl_program program, struct device_list devices, const char *options,
                  struct outcome outcome)
{
    mutex_lock(&program->lock);
    for (cl_uint i = 0; i < program->device_count; i++)
        if (is_listed(devices, program->builds[i].device))
            store_outcome(&program->builds[i], options, outcome,
                          program->origin == PROGRAM_FROM_BINARY);
    mutex_unlock(&program->lock);
    const char *log = outcome.log ? outcome.log : "";
    log_message(LOG_BUILD, "%s a program with options '%s'%s%s",
                outcome.binary ? "built" : "failed to build", options ? options : "",
                *log ? ":\n" : "", log);
    if (outcome.status != CL_SUCCESS)
        context_report(program->context, outcome.status, "%s", log);
    binary_release(outcome.binary);
    free(outcome.log);
    return outcome.status;
}

/* Finishes `request`. */
static struct outcome submit(struct buffer *request, cl_program_binary_type type, cl_int failure)
{
    message_put_number(request, WEFT_REQUEST_TYPE, type);
    struct compilation compilation;
    struct outcome outcome = {.status = failure};
    const char *fault = NULL;
    if (compilation_run(&compilation, compilation_key(buffer_bytes(request)), request)) {
        outcome.binary = binary_from_message(compilation.result, &fault);
        outcome.status = CL_SUCCESS;
    }
    /* The compiler has something to say of every failure but the host's own. */
    if (compilation.result.data ? !outcome.binary
                                : !message_count(compilation.reply, WEFT_REPLY_LOG))
        outcome = failed(failure, fault);
    else
        outcome.log = strdup(compilation_log(&compilation));
    compilation_finish(&compilation);
    buffer_finish(request);
    return outcome;
}

static void request_source(struct buffer *request, cl_program program,
                           const struct build_options *options, struct embedded_headers headers)
{
    message_put_number(request, WEFT_REQUEST_ACTION, WEFT_ACTION_COMPILE);
    message_put_number(request, WEFT_REQUEST_MINOR_VERSION, has_opencl_3_1());
    message_put(request, WEFT_REQUEST_INPUT, program->text.data, program->text.size);
    buffer_append(request, options->clang_words.data, options->clang_words.size);
    request->failed |= options->clang_words.failed;
    for (cl_uint i = 0; i < headers.count; i++) {
        const struct buffer *text = &headers.programs[i]->text;
        size_t opened = message_open(request, WEFT_REQUEST_HEADER);
        message_put_text(request, WEFT_FILE_PATH, headers.names[i]);
        message_put(request, WEFT_FILE_CONTENTS, text->data, text->size);
        message_close(request, opened);
    }
}

static void request_spirv(struct buffer *request, cl_program program)
{
    message_put_number(request, WEFT_REQUEST_ACTION, WEFT_ACTION_TRANSLATE);
    if (spirv_tools()->validator)
        message_put_text(request, WEFT_REQUEST_VALIDATOR, spirv_tools()->validator);
    message_put_text(request, WEFT_REQUEST_TRANSLATOR, spirv_tools()->translator);
    HOLD(&program->lock);
    const struct buffer *module =
        program->specialized.size ? &program->specialized : &program->text;
    message_put(request, WEFT_REQUEST_INPUT, module->data, module->size);
}

/* What the settings ask of the front end, for reports that name places in the source. */
static uint64_t reporting_flags(void)
{
    if (log_is_enabled(LOG_VECTORIZER))
        return WEFT_PROGRAM_LINES | WEFT_PROGRAM_NAMES;
    return settings()->check ? WEFT_PROGRAM_LINES : 0;
}

static struct outcome from_text(cl_program program, const struct goal *goal,
                                const struct build_options *options,
                                struct embedded_headers headers)
{
    struct buffer request = {0};
    message_put_number(&request, WEFT_REQUEST_FLAGS, options->flags | reporting_flags());
    if (program->origin == PROGRAM_FROM_IL)
        request_spirv(&request, program);
    else
        request_source(&request, program, options, headers);
    return submit(&request, goal->type, goal->failure);
}

static struct outcome from_binary(struct binary *binary)
{
    if (binary->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
        struct buffer request = {0};
        message_put_number(&request, WEFT_REQUEST_ACTION, WEFT_ACTION_LINK);
        message_put(&request, WEFT_REQUEST_INPUT, binary->message.data, binary->message.size);
        return submit(&request, building.type, building.failure);
    }
    /* A build starts the variables afresh. */
    const char *fault = NULL;
    if (atomic_load(&binary->variables))
        binary = binary_from_message(binary->message, &fault);
    else
        binary_retain(binary);
    return binary ? (struct outcome){.binary = binary} : failed(building.failure, fault);
}

/* Each device may have been given another binary. Nothing else changes one that is in progress. */
static cl_int build_binaries(cl_program program, struct device_list devices, const char *options)
{
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < program->device_count; i++) {
        struct device_build *build = &program->builds[i];
        if (!is_listed(devices, build->device))
            continue;
        cl_int result = end(program, (struct device_list){1, &build->device}, options,
                            from_binary(build->binary));
        status = status == CL_SUCCESS ? result : status;
    }
    return status;
}

/* The application did not write WEFT_BUILD_FLAGS, so a fault in them names the setting. */
static bool add_setting(struct build_options *options)
{
    if (build_options_add(options, settings()->build_flags, BUILD_STEP_COMPILE))
        return true;
    size_t length = strlen(options->fault);
    snprintf(options->fault + length, sizeof options->fault - length, ", in WEFT_BUILD_FLAGS");
    return false;
}

static cl_int run(cl_program program, const struct goal *goal, struct device_list devices,
                  const char *text, struct embedded_headers headers)
{
    cl_int status = begin(program, devices);
    if (status != CL_SUCCESS)
        return status;
    struct build_options options = {0};
    if (!build_options_add(&options, text, BUILD_STEP_COMPILE) || !add_setting(&options))
        status = end(program, devices, text, failed(goal->bad_options, options.fault));
    else if (program->origin == PROGRAM_FROM_BINARY)
        status = build_binaries(program, devices, text);
    else
        status = end(program, devices, text, from_text(program, goal, &options, headers));
    buffer_finish(&options.clang_words);
    return status;
}

cl_int program_build(cl_program program, struct device_list devices, const char *options)
{
    return run(program, &building, devices, options, (struct embedded_headers){0});
}

cl_int program_compile(cl_program program, struct device_list devices, const char *options,
                       struct embedded_headers headers)
{
    return run(program, &compiling, devices, options, headers);
}

/* Returns whether the input has an object or a library for the device. */
static bool request_input(struct buffer *request, cl_program input, cl_device_id device)
{
    HOLD(&input->lock);
    const struct device_build *build = program_build_for(input, device);
    bool is_linkable = build && build->status != CL_BUILD_IN_PROGRESS && build->binary &&
                       build->binary->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    if (is_linkable)
        message_put(request, WEFT_REQUEST_INPUT, build->binary->message.data,
                    build->binary->message.size);
    return is_linkable;
}

/* The specification lets the linker leave its math options unused, and this one does. */
cl_int program_link(cl_program program, const char *text, cl_uint input_count,
                    const cl_program *inputs)
{
    struct build_options options = {0};
    bool options_are_valid = build_options_add(&options, text, BUILD_STEP_LINK);
    buffer_finish(&options.clang_words);
    if (!options_are_valid)
        return end(program, (struct device_list){0}, text,
                   failed(linking.bad_options, options.fault));
    cl_program_binary_type type =
        options.creates_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : linking.type;

    cl_int status = CL_SUCCESS;
    bool has_linked = false;
    for (cl_uint i = 0; i < program->device_count && status == CL_SUCCESS; i++) {
        struct device_list device = {1, &program->builds[i].device};
        struct buffer request = {0};
        message_put_number(&request, WEFT_REQUEST_ACTION, WEFT_ACTION_LINK);
        cl_uint found = 0;
        for (cl_uint j = 0; j < input_count; j++)
            found += request_input(&request, inputs[j], *device.devices);
        if (found == input_count)
            status = end(program, device, text, submit(&request, type, linking.failure));
        else if (found)
            status = CL_INVALID_OPERATION;
        has_linked |= found == input_count;
        buffer_finish(&request);
    }
    if (has_linked && status != CL_INVALID_OPERATION)
        return status;
    context_report(program->context, CL_INVALID_OPERATION,
                   "not every input program is a compiled object or a library for the device");
    return CL_INVALID_OPERATION;
}
