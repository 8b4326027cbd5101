/* Native division. The flags let LLVM share or hoist a reciprocal. They do not rule out infinities,
 * on which callers rely. */
#define T float

#include "kernels/builtins/overloads.h"

#pragma clang fp reciprocal(on) reassociate(on) contract(fast)

BINARY(float, native_divide, x / y)
UNARY(float, native_recip, 1 / x)
