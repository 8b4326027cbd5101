/* A module is five words of header, then instructions. The first word of each holds its length in
 * words above its opcode. */
#include "driver/compiler/spirv_module.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

enum { HEADER_WORDS = 5, NEWEST_MINOR = 6 };

/* 0 past the module's end. */
static uint32_t word(struct bytes module, size_t index)
{
    uint32_t value = 0;
    if (index < module.size / sizeof value)
        memcpy(&value, module.data + index * sizeof value, sizeof value);
    return value;
}

static uint32_t length_at(struct bytes module, size_t at)
{
    return word(module, at) >> 16;
}

static uint32_t opcode_at(struct bytes module, size_t at)
{
    return word(module, at) & 0xffff;
}

const char *spirv_module_fault(struct bytes module)
{
    if (word(module, 0) != SpvMagicNumber)
        return "it does not start with SPIR-V's magic number";
    if (word(module, 1) >> 16 != 1 || (word(module, 1) >> 8 & 0xff) > NEWEST_MINOR)
        return "its version is not from 1.0 to 1.6";
    size_t at = HEADER_WORDS;
    while (length_at(module, at))
        at += length_at(module, at);
    return at * sizeof(uint32_t) == module.size ? NULL : "it is cut short or damaged";
}

/* The first instruction from `at` on, with an opcode from `first` to `last`, whose word number
 * `operand` is `value`; or 0. */
static size_t find(struct bytes module, size_t at, uint32_t first, uint32_t last, size_t operand,
                   uint32_t value)
{
    for (; length_at(module, at); at += length_at(module, at))
        if (opcode_at(module, at) >= first && opcode_at(module, at) <= last &&
            length_at(module, at) > operand && word(module, at + operand) == value)
            return at;
    return 0;
}

struct constant {
    size_t at;
    size_t size;
};

/* Finds the next constant with a SpecId, which several may share, and moves `cursor` on. */
static bool next_constant(struct bytes module, uint32_t id, size_t *cursor, struct constant *found)
{
    for (size_t at; (at = find(module, *cursor, SpvOpDecorate, SpvOpDecorate, 3, id));) {
        *cursor = at + length_at(module, at);
        if (word(module, at + 2) != SpvDecorationSpecId)
            continue;
        at = find(module, at, SpvOpSpecConstantTrue, SpvOpSpecConstant, 2, word(module, at + 1));
        *found = (struct constant){at, 1};
        if (at && opcode_at(module, at) != SpvOpSpecConstant)
            return true;
        size_t type =
            find(module, HEADER_WORDS, SpvOpTypeInt, SpvOpTypeFloat, 1, word(module, at + 1));
        found->size = word(module, type + 2) / 8;
        if (at && type && found->size && length_at(module, at) == 3 + (found->size + 3) / 4)
            return true;
    }
    return false;
}

size_t spirv_constant_size(struct bytes module, uint32_t id)
{
    struct constant constant;
    return next_constant(module, id, &(size_t){HEADER_WORDS}, &constant) ? constant.size : 0;
}

void spirv_set_constant(struct buffer *module, uint32_t id, const void *value)
{
    struct bytes words = buffer_bytes(module);
    size_t size = spirv_constant_size(words, id);
    size_t cursor = HEADER_WORDS;
    for (struct constant constant; next_constant(words, id, &cursor, &constant);) {
        char *instruction = module->data + constant.at * sizeof(uint32_t);
        char *literal = instruction + 3 * sizeof(uint32_t);
        if (opcode_at(words, constant.at) != SpvOpSpecConstant) {
            *instruction = *(const char *)value ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
        } else if (constant.size == size) {
            memset(literal, 0, sizeof(uint32_t));
            memcpy(literal, value, size);
        }
    }
}
