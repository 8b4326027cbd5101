/* The names by which the host reaches program-scope variables (cl_intel_global_variable_access). */
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/ir/globals.h"
#include "weft/binary.h"
#include "weft/protocol.h"

#include <string.h>

void variables_add_name(LLVMValueRef variable, const char *name)
{
    LLVMContextRef context = LLVMGetValueContext(variable);
    LLVMMetadataRef pair = LLVMMDNodeInContext2(
        context, IR_ARRAY(LLVMMetadataRef, LLVMValueAsMetadata(variable),
                          LLVMMDStringInContext2(context, name, strlen(name))));
    LLVMAddNamedMetadataOperand(LLVMGetGlobalParent(variable), WEFT_HOST_NAMES,
                                LLVMMetadataAsValue(context, pair));
}

static void describe(struct buffer *reply, const struct map *offsets, LLVMValueRef variable,
                     const char *name)
{
    const uint64_t *offset = variable ? map_get(offsets, variable) : NULL;
    if (!offset)
        return;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(variable));
    message_put_text(reply, WEFT_VARIABLE_NAME, name);
    message_put_number(reply, WEFT_VARIABLE_OFFSET, *offset);
    message_put_number(reply, WEFT_VARIABLE_BYTES,
                       LLVMABISizeOfType(layout, LLVMGlobalGetValueType(variable)));
}

void variables_describe(struct job *job, LLVMModuleRef module)
{
    struct buffer *reply = &job->reply;
    struct map offsets = {0};
    message_put_number(reply, WEFT_REPLY_VARIABLE_BYTES,
                       globals_lay_out(&job->arena, module, &offsets));
    size_t opened = message_open(reply, WEFT_REPLY_VARIABLES);
    unsigned count = LLVMGetNamedMetadataNumOperands(module, WEFT_HOST_NAMES);
    LLVMValueRef *pairs = ARENA_NEW(&job->arena, LLVMValueRef, count);
    LLVMGetNamedMetadataOperands(module, WEFT_HOST_NAMES, pairs);
    for (unsigned i = 0; i < count; i++)
        describe(reply, &offsets, LLVMGetOperand(pairs[i], 0),
                 LLVMGetMDString(LLVMGetOperand(pairs[i], 1), &(unsigned){0}));
    FOR_GLOBALS(global, module)
        if (LLVMGetLinkage(global) != LLVMInternalLinkage &&
            LLVMGetLinkage(global) != LLVMPrivateLinkage)
            describe(reply, &offsets, global, ir_name(global));
    message_close(reply, opened);
}
