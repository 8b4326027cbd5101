/* Reads and writes bitcode. */
#include "kernels/compiler/module.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

static LLVMMemoryBufferRef view_of(struct bytes bytes)
{
    return LLVMCreateMemoryBufferWithMemoryRange(bytes.data, bytes.size, "program", false);
}

LLVMModuleRef module_load(LLVMContextRef context, struct bytes bitcode)
{
    LLVMMemoryBufferRef buffer = view_of(bitcode);
    LLVMModuleRef module = NULL;
    LLVMParseBitcodeInContext2(context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

LLVMModuleRef module_load_lazily(LLVMContextRef context, struct bytes bitcode)
{
    LLVMMemoryBufferRef buffer = view_of(bitcode);
    LLVMModuleRef module = NULL;
    if (LLVMGetBitcodeModuleInContext2(context, buffer, &module))
        LLVMDisposeMemoryBuffer(buffer);
    return module;
}

void module_put(struct buffer *message, uint32_t tag, LLVMModuleRef module)
{
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    message_put(message, tag, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
}
