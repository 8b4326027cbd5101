/* The operations that sub-group reductions and scans take. Both C and OpenCL C read this file. */
#pragma once

enum weft_combiner {
    WEFT_ADD,
    WEFT_MUL,
    WEFT_SIGNED_MIN, /* also of floating-point values */
    WEFT_SIGNED_MAX,
    WEFT_UNSIGNED_MIN,
    WEFT_UNSIGNED_MAX,
    WEFT_AND,
    WEFT_OR,
    WEFT_XOR,
};
