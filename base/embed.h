/* Builds a file into the program: defines `struct bytes name(void)`. A zero byte follows the bytes.
 * The build's weft_embed defines the path and EMBED_SECTION. */
#pragma once

#include "base/buffer.h"

#define EMBED(linkage, name, path)                                                                 \
    __asm__(".section " EMBED_SECTION "\n.balign 16\n" #name "_start:\n.incbin \"" path            \
            "\"\n" #name "_end:\n.byte 0\n.text");                                                 \
    extern const char name##_start[] __asm__(#name "_start"), name##_end[] __asm__(#name "_end");  \
    linkage struct bytes name(void)                                                                \
    {                                                                                              \
        return (struct bytes){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start};      \
    }
