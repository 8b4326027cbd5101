/* 64 bits in both languages: OpenCL C has no stdint.h, and C's long has 32 on Windows. */
#pragma once

typedef __UINT64_TYPE__ weft_word;
