#include "kernels/compiler/backend/emit/emit.h"

#include "kernels/compiler/backend/emit/workarounds.h"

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
