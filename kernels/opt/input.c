#include "kernels/opt/input.h"

#include "kernels/compiler/ir/ir.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/module.h"
#include "weft/abi.h"
#include "weft/binary.h"
#include "weft/image.h"
#include "weft/opencl.h"
#include "weft/protocol.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <string.h>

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

LLVMModuleRef input_read(LLVMContextRef context, const char *path, struct buffer *request)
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

void input_lay_out_arguments(LLVMValueRef kernel, struct weft_variant_argument *arguments)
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
