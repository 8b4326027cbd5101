/* Takes source lines through the back end and, under -g, into the object.
 *
 * The item function and all that is made from it have no subprogram of their own, so locations can
 * move among them freely and stay in the kernel's scope. At last the work-group function gets one,
 * and debuggers see each region's code as a copy of the kernel that was inlined there. */
#include "kernels/compiler/backend/debug/passes.h"
#include "kernels/compiler/ir/debug_bridge.h"

#include <llvm-c/DebugInfo.h>

/* Clang makes a kernel a stub that calls its body, and debuggers need not see both. */
bool find_source_function(struct kernel *kernel)
{
    kernel->source_function = kernel->entry;
    FOR_BODY(call, kernel->entry)
        if (ir_calls(call, "__clang_ocl_kern_imp_"))
            kernel->source_function = LLVMGetCalledValue(call);
    if (kernel->source_function != kernel->entry)
        bridge_strip_debug_information(kernel->entry);
    kernel->subprogram = LLVMGetSubprogram(kernel->source_function);
    if (kernel_has_flag(kernel, WEFT_VARIANT_DEBUG))
        bridge_drop_linkage_names(kernel->ir.module);
    return true;
}

LLVMMetadataRef kernel_location(const struct kernel *kernel, LLVMMetadataRef subprogram)
{
    return LLVMDIBuilderCreateDebugLocation(kernel->ir.context, LLVMDISubprogramGetLine(subprogram),
                                            0, subprogram, NULL);
}

/* NULL for code that belongs to no statement. */
static LLVMMetadataRef statement_of(LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    return location && LLVMDILocationGetLine(location) && !intrinsic_is(instruction, INTRINSIC_MARK)
               ? location
               : NULL;
}

/* Code that belongs to no statement joins the one before, or else a step would leave the kernel for
 * the work-group function. A function then also starts only once its arguments are in place. */
static void fill_gaps(LLVMValueRef function)
{
    FOR_BLOCKS(block, function) {
        LLVMMetadataRef location = NULL;
        if (block != LLVMGetEntryBasicBlock(function))
            FOR_INSTRUCTIONS(instruction, block)
                location = location ? location : statement_of(instruction);
        FOR_INSTRUCTIONS(instruction, block)
            if (statement_of(instruction))
                location = statement_of(instruction);
            else if (location && !intrinsic_is(instruction, INTRINSIC_MARK))
                LLVMInstructionSetDebugLoc(instruction, location);
    }
}

static const char *move_file(void *state, LLVMMetadataRef file)
{
    struct kernel *kernel = state;
    const struct backend_request *request = kernel->request;
    unsigned name_length = 0, text_length = 0;
    const char *name = LLVMDIFileGetFilename(file, &name_length);
    const char *text = LLVMDIFileGetSource(file, &text_length);
    char *whole_name = arena_format(&kernel->arena, "%.*s", name_length, name);
    return request->place_source(request->observer, whole_name, text, text_length);
}

bool settle_lines(struct kernel *kernel)
{
    LLVMModuleRef module = kernel->ir.module;
    if (!kernel_has_flag(kernel, WEFT_VARIANT_DEBUG) || !kernel->subprogram)
        return LLVMStripModuleDebugInfo(module);
    FOR_FUNCTIONS(function, module) {
        /* One work-item's variables mean nothing in code that runs many. */
        FOR_BODY(instruction, function)
            bridge_drop_debug_records(instruction);
        if (function != kernel->work_group)
            fill_gaps(function);
    }
    FOR_GLOBALS(global, module)
        bridge_flatten_description(global);
    bridge_describe_function(kernel->work_group, kernel->subprogram);
    LLVMMetadataRef location = kernel_location(kernel, LLVMGetSubprogram(kernel->work_group));
    FOR_BODY(instruction, kernel->work_group)
        LLVMInstructionSetDebugLoc(instruction, location);
    return true;
}

bool locate_sources(struct kernel *kernel)
{
    if (!kernel_has_flag(kernel, WEFT_VARIANT_DEBUG) || !kernel->request->place_source)
        return false;
    bridge_move_files(kernel->ir.module, move_file, kernel);
    return true;
}
