/* LLVM 22 can give AVX-512's ternary logic the wrong truth table, if the instruction both merges
 * under a mask and reads memory: https://github.com/llvm/llvm-project/issues/157929. Many kinds of
 * IR lead there, such as `if (c) a = a & ~M | b & M`, so it is the machine code that is searched.
 */
#include "kernels/compiler/backend/target/ternary_logic.h"

#include <llvm-c/Object.h>
#include <stdint.h>
#include <string.h>

/* The EVEX prefix and the opcode of `vpternlog ... {mask}`. Any operand may be a register by now,
 * since loads are hoisted out of loops later. */
static bool is_doubtful(const uint8_t *bytes)
{
    bool merges = (bytes[3] & 0x07) && !(bytes[3] & 0x80);
    return bytes[0] == 0x62 && (bytes[1] & 0x07) == 3 && (bytes[2] & 0x03) == 1 && merges &&
           bytes[4] == 0x25;
}

static bool section_is_doubtful(LLVMSectionIteratorRef section)
{
    enum { LEAST_LENGTH = 7 };
    const char *name = LLVMGetSectionName(section);
    if (!name || strncmp(name, ".text", strlen(".text")) != 0)
        return false;
    const uint8_t *code = (const uint8_t *)LLVMGetSectionContents(section);
    for (uint64_t at = 0, size = LLVMGetSectionSize(section); at + LEAST_LENGTH <= size; at++)
        if (is_doubtful(code + at))
            return true;
    return false;
}

bool has_doubtful_ternary_logic(LLVMMemoryBufferRef object)
{
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(object, NULL, &message);
    LLVMDisposeMessage(message);
    if (!binary)
        return true;
    bool found = false;
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    for (; !found && !LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
         LLVMMoveToNextSection(section))
        found = section_is_doubtful(section);
    LLVMDisposeSectionIterator(section);
    LLVMDisposeBinary(binary);
    return found;
}
