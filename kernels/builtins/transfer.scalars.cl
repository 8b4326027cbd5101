/* Moving data: vector loads and stores, copies between global and local memory, and prefetch. */
#include "kernels/builtins/group.h"

#define V(n) JOIN(T, n)

/* A vector of three takes the room of four, so it alone is moved by components. */
#define LOOSE(n, ...) typedef V(n) __attribute__((aligned(sizeof(T)))) loose##n;
FOR_VECTOR_WIDTHS(LOOSE)

#define STORE_COMPONENT(i, to) to[i] = data[i]
#define LOAD(n, space)                                                                             \
    BUILTIN V(n) vload##n(size_t offset, const space T *from)                                      \
    {                                                                                              \
        from += offset * n;                                                                        \
        return n == 3 ? (V(n))(COMPONENTS(n, ELEMENT, from)) : *(const space loose##n *)from;      \
    }
#define STORE(n, space)                                                                            \
    BUILTIN void vstore##n(V(n) data, size_t offset, space T *to)                                  \
    {                                                                                              \
        to += offset * n;                                                                          \
        if (n == 3)                                                                                \
            COMPONENTS(n, STORE_COMPONENT, to);                                                    \
        else                                                                                       \
            *(space loose##n *)to = data;                                                          \
    }
#define EVERY_WIDTH(space, M) FOR_VECTOR_WIDTHS(M, space)
FOR_READABLE_SPACES(EVERY_WIDTH, LOAD)
FOR_WRITABLE_SPACES(EVERY_WIDTH, STORE)

/* The work-items each take a part of a copy, and do it at once. Waiting for it is then a
 * barrier. */
#define COPY(n, to_space, from_space, to_stride, from_stride)                                      \
    BUILTIN event_t async_work_group_copy(to_space V(n) * to, const from_space V(n) * from,        \
                                          size_t count, event_t event)                             \
    {                                                                                              \
        for (size_t i = local_linear_id(); i < count * vec_step(V(n)); i += group_items())         \
            ((to_space T *)to)[i] = ((const from_space T *)from)[i];                               \
        return event;                                                                              \
    }                                                                                              \
    BUILTIN event_t async_work_group_strided_copy(to_space V(n) * to,                              \
                                                  const from_space V(n) * from, size_t count,      \
                                                  size_t stride, event_t event)                    \
    {                                                                                              \
        for (size_t i = local_linear_id(); i < count; i += group_items())                          \
            to[i * to_stride] = from[i * from_stride];                                             \
        return event;                                                                              \
    }
FOR_WIDTHS(COPY, local, global, 1, stride)
FOR_WIDTHS(COPY, global, local, stride, 1)

/* prefetch does nothing, since the CPU fetches ahead by itself. */
#define PREFETCH(n, ...)                                                                           \
    BUILTIN void prefetch(const global V(n) * from, size_t count)                                  \
    {                                                                                              \
    }
FOR_WIDTHS(PREFETCH)
