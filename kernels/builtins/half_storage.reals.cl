/* Loads and stores of halves as wider numbers. The aligned forms step over 3 components as over 4.
 */
#include "kernels/builtins/overloads.h"

#define STEP(n) n
#define ALIGNED_STEP(n) (n == 3 ? 4 : n)

#if BITS(T) == 16

#define LOAD(n, space, name, step)                                                                 \
    BUILTIN float##n name##n(size_t offset, const space half *from)                                \
    {                                                                                              \
        return convert_float##n(vload##n(0, from + offset * step(n)));                             \
    }
#define LOADS(space, ...)                                                                          \
    BUILTIN float vload_half(size_t offset, const space half *from)                                \
    {                                                                                              \
        return from[offset];                                                                       \
    }                                                                                              \
    FOR_VECTOR_WIDTHS(LOAD, space, vload_half, STEP)                                               \
    FOR_VECTOR_WIDTHS(LOAD, space, vloada_half, ALIGNED_STEP)
FOR_READABLE_SPACES(LOADS)

#else

#define STORE(n, space, mode, name, step)                                                          \
    BUILTIN void name##n##mode(JOIN(T, n) data, size_t offset, space half *to)                     \
    {                                                                                              \
        vstore##n(convert_half##n##mode(data), 0, to + offset * step(n));                          \
    }
#define STORES(space, mode)                                                                        \
    BUILTIN void vstore_half##mode(T data, size_t offset, space half *to)                          \
    {                                                                                              \
        to[offset] = convert_half##mode(data);                                                     \
    }                                                                                              \
    FOR_VECTOR_WIDTHS(STORE, space, mode, vstore_half, STEP)                                       \
    FOR_VECTOR_WIDTHS(STORE, space, mode, vstorea_half, ALIGNED_STEP)
FOR_WRITABLE_SPACES(STORES, )
FOR_WRITABLE_SPACES(STORES, _rte)
FOR_WRITABLE_SPACES(STORES, _rtz)
FOR_WRITABLE_SPACES(STORES, _rtp)
FOR_WRITABLE_SPACES(STORES, _rtn)

#endif
