/* weft-opt: runs named passes of the back end on a named CPU, and prints the IR. */
#include "base/message.h"
#include "kernels/compiler/backend/backend.h"
#include "kernels/compiler/backend/state/item.h"
#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/module.h"
#include "weft/abi.h"
#include "weft/binary.h"
#include "weft/image.h"
#include "weft/opencl.h"
#include "weft/protocol.h"

#include <errno.h>
#include <getopt.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 256, MOST_LANES = 128, EXIT_USAGE = 2 };

static const char usage[] =
    "usage: weft-opt --cpu NAME [OPTION...] FILE [-- CLANG_OPTION...]\n"
    "FILE is OpenCL C if it ends in .cl, and otherwise IR: the front end's, an item function\n"
    "named weft.item, or finished code. Each kernel's report and IR are printed. The IR is\n"
    "verified after each pass.\n"
    "  --passes A,B      of the optional passes run only these, and stop after the last one named\n"
    "  --until A         run all passes up to this one\n"
    "  --before A        run the passes before this one\n"
    "  --skip A,B        switch optional passes off\n"
    "  --object FILE     also run LLVM's code generator, and write the last kernel's object\n"
    "  --link            make that a shared object, and print nothing\n"
    "  --list            list the passes in order\n"
    "  --time            report each pass's time\n"
    "  --kernel NAME     only this kernel\n"
    "  --local X[,Y[,Z]] the local size; by default any\n"
    "  --width N         as WEFT_WIDTH\n"
    "  --choices LIST    the candidate of tuning to make, such as cautious,wider\n"
    "  --sub-group N     the size of sub-groups; by default 16\n"
    "  --offer I=N       argument I has this value, size in bytes, format or sampler\n"
    "  --flags A,B       large, overlapping, streaming, one-row, few-rows, lone-items, "
    "group-rows,\n"
    "                    relaxed, unoptimized, checked, all-checks, debug or explain\n";

/* Each inverts flags of the variant, which starts compact and disjoint. */
static const struct {
    const char *name;
    uint32_t variant, program;
} flag_names[] = {
    {"large", WEFT_VARIANT_COMPACT, 0},
    {"overlapping", WEFT_VARIANT_DISJOINT, 0},
    {"streaming", WEFT_VARIANT_STREAMING, 0},
    {"one-row", WEFT_VARIANT_ONE_ROW, 0},
    {"few-rows", WEFT_VARIANT_FEW_ROWS, 0},
    {"lone-items", WEFT_VARIANT_LONE_ITEMS, 0},
    {"group-rows", WEFT_VARIANT_GROUP_ROWS, 0},
    {"relaxed", WEFT_VARIANT_RELAXED_MATH, 0},
    {"unoptimized", WEFT_VARIANT_UNOPTIMIZED, WEFT_PROGRAM_UNOPTIMIZED},
    {"checked", WEFT_VARIANT_CHECKED, 0},
    {"all-checks", WEFT_VARIANT_CHECKED | WEFT_VARIANT_GLOBAL_RACES | WEFT_VARIANT_TAINTS, 0},
    {"debug", WEFT_VARIANT_LINES | WEFT_VARIANT_DEBUG, WEFT_PROGRAM_DEBUG},
    {"explain", WEFT_VARIANT_LINES | WEFT_VARIANT_EXPLAIN, WEFT_PROGRAM_LINES | WEFT_PROGRAM_NAMES},
};

struct command {
    struct backend_request request;
    struct weft_variant_argument arguments[MOST_ARGUMENTS];
    uint64_t program_flags;
    const char *object_path;
    bool is_named[MOST_PASSES], has_passes, links;
};

static void refuse(const char *what, const char *word)
{
    fprintf(stderr, "weft-opt: %s '%s'\n", what, word);
    exit(EXIT_USAGE);
}

/* Marks each place of each pass in a list. Returns the place after the last. */
static unsigned mark_passes(char *names, bool marks[MOST_PASSES], bool must_be_optional)
{
    unsigned end = 0;
    for (char *name; (name = strsep(&names, ","));) {
        struct pass_description pass;
        bool found = false;
        for (unsigned i = 0; backend_describe_pass(i, &pass); i++)
            if (!strcmp(pass.name, name) && (pass.is_optional || !must_be_optional)) {
                found = marks[i] = true;
                end = i < end ? end : i + 1;
            }
        if (!found)
            refuse(must_be_optional ? "no optional pass is named" : "no pass is named", name);
    }
    return end;
}

static unsigned place_before(char *name, bool marks[MOST_PASSES])
{
    unsigned place = 0;
    mark_passes(name, marks, false);
    while (!marks[place])
        place++;
    if (!place)
        refuse("no pass comes before", name);
    return place;
}

static void invert_flags(struct command *command, char *names)
{
    for (char *name; (name = strsep(&names, ","));) {
        size_t i = 0;
        while (strcmp(flag_names[i].name, name) != 0)
            if (++i == COUNT_OF(flag_names))
                refuse("no flag is named", name);
        command->request.variant.flags ^= flag_names[i].variant;
        command->program_flags |= flag_names[i].program;
    }
}

/* Reads up to `count` numbers that `separator` parts. */
static void read_numbers(char *text, char separator, uint32_t *numbers, unsigned count)
{
    char *end = text;
    for (unsigned i = 0; i < count && (!i || *end == separator); i++)
        numbers[i] = (uint32_t)strtoul(end + (i > 0), &end, 0);
    if (end == text || *end)
        refuse("cannot read the numbers in", text);
}

static uint32_t read_width(char *text)
{
    uint32_t width = 0;
    read_numbers(text, 0, &width, 1);
    if (!width || width > MOST_LANES || width & (width - 1))
        refuse("a power of two up to 128 is needed, not", text);
    return width;
}

static void list_passes(void)
{
    struct pass_description pass;
    for (unsigned i = 0; backend_describe_pass(i, &pass); i++)
        printf("%-9s %-27s %s\n", pass.stage, pass.name,
               pass.is_optional ? "optional" : "required");
}

static void read_option(struct command *command, int option)
{
    struct backend_request *request = &command->request;
    uint32_t offer[2] = {0, 0}, *size = request->variant.local_size;
    switch (option) {
    case 'c':
        request->cpu = optarg;
        break;
    case 'k':
        request->kernel = optarg;
        break;
    case 'p':
    case 'u':
        command->has_passes |= option == 'p';
        request->passes.end = mark_passes(optarg, command->is_named, false);
        break;
    case 'b':
        request->passes.end = place_before(optarg, command->is_named);
        break;
    case 's':
        mark_passes(optarg, request->passes.skips, true);
        break;
    case 'O':
        command->object_path = optarg;
        break;
    case 'S':
        command->links = true;
        break;
    case 't':
        request->passes.times = true;
        break;
    case 'l':
        size[1] = size[2] = 1;
        read_numbers(optarg, ',', size, 3);
        if (!size[0] || !size[1] || !size[2])
            refuse("no group has the size", optarg);
        break;
    case 'w':
        request->variant.width = read_width(optarg);
        break;
    case 'g':
        request->variant.sub_group_size = read_width(optarg);
        break;
    case 'C':
        if (backend_parse_pass_options(optarg, &request->passes))
            refuse("tuning has no such choice:", optarg);
        break;
    case 'o':
        read_numbers(optarg, '=', offer, 2);
        if (offer[0] >= MOST_ARGUMENTS || !strchr(optarg, '='))
            refuse("an offer is an argument's index, = and a number, not", optarg);
        command->arguments[offer[0]] =
            (struct weft_variant_argument){.is_constant = 1, .constant = offer[1]};
        break;
    case 'f':
        invert_flags(command, optarg);
        break;
    case 'L':
        list_passes();
        exit(EXIT_SUCCESS);
    default:
        fputs(usage, option == 'h' ? stdout : stderr);
        exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
    }
}

static LLVMModuleRef compile(LLVMContextRef context, LLVMMemoryBufferRef source,
                             struct buffer *request)
{
    message_put_number(request, WEFT_REQUEST_ACTION, WEFT_ACTION_COMPILE);
    message_put_number(request, WEFT_REQUEST_TYPE, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    message_put(request, WEFT_REQUEST_INPUT, LLVMGetBufferStart(source), LLVMGetBufferSize(source));
    struct job job = {.request = buffer_bytes(request), .context = LLVMContextCreate()};
    job_run(&job);
    fputs(message_text(buffer_bytes(&job.reply), WEFT_REPLY_LOG), stderr);
    struct bytes program = message_get(buffer_bytes(&job.reply), WEFT_REPLY_RESULT);
    LLVMModuleRef module =
        program.data ? module_load(context, message_get(program, WEFT_PROGRAM_BITCODE)) : NULL;
    LLVMContextDispose(job.context);
    buffer_finish(&job.reply);
    return module;
}

/* A file whose name ends in .cl is OpenCL C, and any other is IR. `request` holds Clang's options
 * and the program's flags. Returns NULL after a message on stderr. */
static LLVMModuleRef read_input(LLVMContextRef context, const char *path, struct buffer *request)
{
    LLVMMemoryBufferRef text = NULL;
    LLVMModuleRef module = NULL;
    char *message = NULL;
    const char *extension = strrchr(path, '.');
    if (!LLVMCreateMemoryBufferWithContentsOfFile(path, &text, &message)) {
        if (extension && !strcmp(extension, ".cl"))
            module = compile(context, text, request);
        else if (!LLVMParseIRInContext2(context, text, &module, &message) &&
                 LLVMVerifyModule(module, LLVMReturnStatusAction, &message))
            module = NULL;
        LLVMDisposeMemoryBuffer(text);
    }
    if (message && *message)
        fprintf(stderr, "weft-opt: %s: %s\n", path, message);
    LLVMDisposeMessage(message);
    return module;
}

/* As the driver would. The constants of `arguments` are left as they are. */
static void lay_out_arguments(LLVMValueRef kernel, struct weft_variant_argument *arguments)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    uint64_t end = 0;
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(kernel, i));
        LLVMAttributeRef by_value =
            LLVMGetEnumAttributeAtIndex(kernel, i + 1, ir_attribute_kind("byval"));
        enum weft_argument_kind kind = WEFT_ARGUMENT_VALUE;
        if (by_value)
            type = LLVMGetTypeAttributeValue(by_value);
        else if (ir_is_kind(type, LLVMTargetExtTypeKind))
            kind = strstr(LLVMGetTargetExtTypeName(type), "Image") ? WEFT_ARGUMENT_IMAGE
                                                                   : WEFT_ARGUMENT_SAMPLER;
        else if (ir_is_kind(type, LLVMPointerTypeKind))
            kind = LLVMGetPointerAddressSpace(type) == SPACE_LOCAL ? WEFT_ARGUMENT_LOCAL
                                                                   : WEFT_ARGUMENT_POINTER;
        arguments[i].kind = kind;
        arguments[i].offset = round_up(end, LLVMABIAlignmentOfType(layout, type));
        end = arguments[i].offset + (kind == WEFT_ARGUMENT_IMAGE ? sizeof(struct weft_image)
                                                                 : LLVMABISizeOfType(layout, type));
    }
}

/* An item function goes on after the first stage, and finished code from the first pass named. */
static unsigned first_pass(const struct command *command, LLVMModuleRef module)
{
    bool has_item = LLVMGetNamedFunction(module, "weft.item");
    struct pass_description first, pass;
    backend_describe_pass(0, &first);
    for (unsigned i = 0; backend_describe_pass(i, &pass); i++)
        if (has_item ? pass.stage != first.stage
                     : command->is_named[i] && !strcmp(pass.stage, "finish"))
            return i;
    refuse("IR with no kernel and no weft.item takes only the passes of the stage", "finish");
    return 0;
}

static bool generate(LLVMModuleRef module, const struct backend_request *request,
                     const struct command *command, char **report)
{
    const char *path = command->object_path;
    struct pass_description next;
    if (request->passes.end && backend_describe_pass(request->passes.end, &next))
        refuse("an object needs the last pass, but they stop before", next.name);
    LLVMMemoryBufferRef object = NULL;
    if (!backend_compile(module, request, &object, report))
        return false;
    struct bytes code = {LLVMGetBufferStart(object), LLVMGetBufferSize(object)};
    struct job job = {.log = stderr};
    if (command->links) {
        linker_link(&job, object);
        code = message_get(buffer_bytes(&job.reply), WEFT_REPLY_RESULT);
    }
    if (!code.size)
        exit(EXIT_FAILURE);
    FILE *file = fopen(path, "wb");
    if (!file || !fwrite(code.data, code.size, 1, file) || fclose(file)) {
        fprintf(stderr, "weft-opt: %s: %s\n", path, strerror(errno));
        exit(EXIT_FAILURE);
    }
    LLVMDisposeMemoryBuffer(object);
    buffer_finish(&job.reply);
    return true;
}

static bool run(LLVMModuleRef original, const struct backend_request *request,
                const struct command *command)
{
    LLVMModuleRef module = LLVMCloneModule(original);
    char *report = NULL;
    bool succeeded = command->object_path ? generate(module, request, command, &report)
                                          : backend_compile(module, request, NULL, &report);
    if (!succeeded)
        fprintf(stderr, "weft-opt: %s\n", report);
    for (char *rest = report, *line; succeeded && *(line = strsep(&rest, "\n"));)
        printf("; %s\n", line);
    char *text = LLVMPrintModuleToString(module);
    fputs(succeeded ? text : "", stdout);
    LLVMDisposeMessage(text);
    LLVMDisposeModule(module);
    free(report);
    return succeeded;
}

static bool run_kernels(struct command *command, LLVMModuleRef module)
{
    unsigned kernels = 0;
    struct backend_request request = command->request;
    FOR_FUNCTIONS(function, module) {
        if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv ||
            LLVMIsDeclaration(function) ||
            (command->request.kernel && strcmp(command->request.kernel, ir_name(function)) != 0))
            continue;
        request.kernel = ir_name(function);
        request.argument_count = LLVMCountParams(function);
        if (request.argument_count > MOST_ARGUMENTS)
            refuse("too many parameters in", request.kernel);
        lay_out_arguments(function, command->arguments);
        printf("; kernel %s\n", request.kernel);
        if (!run(module, &request, command))
            return false;
        kernels++;
    }
    if (kernels)
        return true;
    if (request.kernel)
        refuse("no kernel is named", request.kernel);
    LLVMValueRef item = LLVMGetNamedFunction(module, "weft.item");
    if (item && (LLVMIsDeclaration(item) || LLVMCountParams(item) != PARAMETER_COUNT))
        refuse("a body and the parameters of state/item.h are needed for", "weft.item");
    request.kernel = "code";
    request.passes.first = first_pass(command, module);
    return run(module, &request, command);
}

int main(int count, char **words)
{
    static const struct option options[] = {
        {"cpu", 1, NULL, 'c'},     {"kernel", 1, NULL, 'k'},    {"passes", 1, NULL, 'p'},
        {"until", 1, NULL, 'u'},   {"skip", 1, NULL, 's'},      {"time", 0, NULL, 't'},
        {"local", 1, NULL, 'l'},   {"width", 1, NULL, 'w'},     {"offer", 1, NULL, 'o'},
        {"flags", 1, NULL, 'f'},   {"sub-group", 1, NULL, 'g'}, {"link", 0, NULL, 'S'},
        {"list", 0, NULL, 'L'},    {"object", 1, NULL, 'O'},    {"before", 1, NULL, 'b'},
        {"choices", 1, NULL, 'C'}, {"help", 0, NULL, 'h'},      {0},
    };
    static struct command command = {
        .request = {.variant = {WEFT_VARIANT_COMPACT | WEFT_VARIANT_DISJOINT, .sub_group_size = 16},
                    .arguments = command.arguments,
                    .passes = {.verifies = true, .traces = true}}};
    for (int option; (option = getopt_long(count, words, "h", options, NULL)) != -1;)
        read_option(&command, option);
    if (optind == count || !command.request.cpu)
        read_option(&command, '?');
    struct pass_description pass;
    for (unsigned i = 0; backend_describe_pass(i, &pass); i++)
        command.request.passes.skips[i] |=
            command.has_passes && pass.is_optional && !command.is_named[i];

    struct buffer request = {0};
    message_put_number(&request, WEFT_REQUEST_FLAGS, command.program_flags);
    for (int i = optind + 1; i < count; i++)
        message_put_text(&request, WEFT_REQUEST_OPTION, words[i]);
    LLVMModuleRef module = read_input(LLVMContextCreate(), words[optind], &request);
    buffer_finish(&request);
    return module && run_kernels(&command, module) ? EXIT_SUCCESS : EXIT_FAILURE;
}
