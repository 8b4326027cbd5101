#include "kernels/compiler/backend/emit/emit.h"

#include "kernels/compiler/backend/emit/workarounds.h"
#include "kernels/compiler/backend/target/system.h"

static void follow_convention(struct ir *ir)
{
    enum { ASYNCHRONOUS = 2 };
    FOR_FUNCTIONS(function, ir->module) {
        if (target_system.has_unwind_tables && !LLVMIsDeclaration(function))
            ir_set_attribute(function, LLVMAttributeFunctionIndex, "uwtable", ASYNCHRONOUS);
        if (target_system.has_frame_pointers && !LLVMIsDeclaration(function))
            LLVMAddTargetDependentFunctionAttr(function, "frame-pointer", "non-leaf");
    }
}

static LLVMMemoryBufferRef generate(struct kernel *kernel, LLVMCodeGenFileType type)
{
    LLVMMemoryBufferRef code = NULL;
    char *message = NULL;
    if (LLVMTargetMachineEmitToMemoryBuffer(kernel->target->machine, kernel->ir.module, type,
                                            &message, &code))
        kernel_fail(kernel, "%s", message);
    LLVMDisposeMessage(message);
    return code;
}

LLVMMemoryBufferRef emit_object(struct kernel *kernel, const char *assembly_path)
{
    const struct target *target = kernel->target;
    set_generator_options(kernel);
    follow_convention(&kernel->ir);
    if (assembly_path) {
        char *message = NULL;
        LLVMModuleRef copy = LLVMCloneModule(kernel->ir.module);
        LLVMTargetMachineEmitToFile(target->machine, copy, assembly_path, LLVMAssemblyFile,
                                    &message);
        LLVMDisposeModule(copy);
        LLVMDisposeMessage(message);
    }
    LLVMMemoryBufferRef object = generate(kernel, LLVMObjectFile);
    for (unsigned attempt = 0; object && avoid_doubtful_code(kernel, object, attempt); attempt++) {
        LLVMDisposeMemoryBuffer(object);
        fprintf(kernel->report, "generated again, around a fault in LLVM's code generator\n");
        object = generate(kernel, LLVMObjectFile);
    }
    return object;
}
