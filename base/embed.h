/* Builds a file into the program: defines `struct bytes name(void)`. A zero byte follows the bytes.
 * The build must list the file among the object's dependencies. */
#pragma once

#include "base/buffer.h"

#define EMBED(linkage, name, path)                                                                 \
    __asm__(".pushsection .rodata\n.balign 16\n" #name "_start:\n.incbin \"" path "\"\n" #name     \
            "_end:\n.byte 0\n.popsection");                                                        \
    __attribute__((visibility("hidden"))) extern const char name##_start[], name##_end[];          \
    linkage struct bytes name(void)                                                                \
    {                                                                                              \
        return (struct bytes){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start};      \
    }
