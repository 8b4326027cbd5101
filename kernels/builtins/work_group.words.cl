/* The work-group collectives, with one barrier each.
 *
 * The work-items fold their values into a running total with an atomic operation, which they
 * perform in linear order. So the first can start the total, each gets its exclusive scan in
 * return, and the last can publish the result. By the time that it does, all have read the previous
 * one. */
#include "kernels/builtins/group.h"
#include "kernels/builtins/ranges.h"

#if IS_REAL(T)
#define W WORKING(T)
#else
#define W T
#endif

struct scratch {
    W total __attribute__((aligned(8)));
    W result __attribute__((aligned(8)));
};

HELPER local W *start_total(W identity)
{
    local struct scratch *scratch = __weft_group_scratch();
    /* A work-item that has waited in a loop may have been overtaken by the others. */
    if (__weft_may_yield())
        __weft_barrier();
    if (local_linear_id() == 0)
        scratch->total = identity;
    return &scratch->total;
}

HELPER W publish_total(void)
{
    local struct scratch *scratch = __weft_group_scratch();
    if (local_linear_id() == group_items() - 1)
        scratch->result = scratch->total;
    __weft_barrier();
    return scratch->result;
}

/* No atomic operation multiplies, but calls are made in the same order. */
static __attribute__((cold, noinline)) W fetch_mul(local W *total, W x)
{
    W before = *total;
    *total = before * x;
    return before;
}

#define ATOMIC(operation, total, x) __atomic_fetch_##operation(total, x, __ATOMIC_ACQ_REL)
#define CALL(operation, total, x) fetch_##operation(total, x)

#define COLLECTIVES(name, fetch, operation, identity, combine, operand)                            \
    BUILTIN T work_group_reduce_##name(T x)                                                        \
    {                                                                                              \
        fetch(operation, start_total(identity), operand);                                          \
        return publish_total();                                                                    \
    }                                                                                              \
    HELPER W scan_##name(W x)                                                                      \
    {                                                                                              \
        W before = fetch(operation, start_total(identity), operand);                               \
        __weft_barrier();                                                                          \
        return before;                                                                             \
    }                                                                                              \
    BUILTIN T work_group_scan_exclusive_##name(T x)                                                \
    {                                                                                              \
        return scan_##name(x);                                                                     \
    }                                                                                              \
    BUILTIN T work_group_scan_inclusive_##name(T x)                                                \
    {                                                                                              \
        return combine(scan_##name(x), (W)operand);                                                \
    }

COLLECTIVES(add, ATOMIC, add, 0, SUM, x)
COLLECTIVES(min, ATOMIC, min, TOP(T), LEAST, x)
COLLECTIVES(max, ATOMIC, max, BOTTOM(T), GREATEST, x)
COLLECTIVES(mul, CALL, mul, 1, PRODUCT, x)

#if !IS_REAL(T)
COLLECTIVES(and, ATOMIC, and, -1, AND, x)
COLLECTIVES(or, ATOMIC, or, 0, OR, x)
COLLECTIVES(xor, ATOMIC, xor, 0, XOR, x)
/* The SPIR-V translator's names. */
RENAME_COLLECTIVES(work_group, bitwise_and, work_group, and)
RENAME_COLLECTIVES(work_group, bitwise_or, work_group, or)
RENAME_COLLECTIVES(work_group, bitwise_xor, work_group, xor)
#endif

BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z)
{
    uint source = (z * __weft_local_size(1) + y) * __weft_local_size(0) + x;
    uint is_source = local_linear_id() == source;
#if BITS(T) == 16
    return as_half((ushort)work_group_reduce_add(is_source ? (uint)as_ushort(value) : 0));
#else
    return AS(T, work_group_reduce_add(is_source ? AS(UNSIGNED(T), value) : 0));
#endif
}

BUILTIN T work_group_broadcast(T value, size_t x, size_t y)
{
    return work_group_broadcast(value, x, y, 0);
}

BUILTIN T work_group_broadcast(T value, size_t x)
{
    return work_group_broadcast(value, x, 0, 0);
}

#if IS_SIGNED(T) && BITS(T) == 32

COLLECTIVES(logical_and, ATOMIC, and, 1, AND, (x != 0))
COLLECTIVES(logical_or, ATOMIC, or, 0, OR, (x != 0))
COLLECTIVES(logical_xor, ATOMIC, xor, 0, XOR, (x != 0))

#define VOTE(name, reduce) BUILTIN int name(int predicate) RETURN(reduce(predicate != 0))
VOTE(work_group_any, work_group_reduce_max)
VOTE(work_group_all, work_group_reduce_min)

#endif
