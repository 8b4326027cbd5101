/* Queues, events and reservations are pointers only in name: the driver gives their bits meaning.
 */
#pragma once

#include "kernels/builtins/overloads.h"

/* Of a variable. The language has no conversion for these types. */
#define BITS_OF(handle) (*(private ulong *)&(handle))

#define MAKES_HANDLE(type, name, expression)                                                       \
    BUILTIN type name(void)                                                                        \
    {                                                                                              \
        ulong bits = expression;                                                                   \
        return *(private type *)&bits;                                                             \
    }
