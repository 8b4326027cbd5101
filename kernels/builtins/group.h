/* A work-item's place in its work-group, in linear order, and how collectives combine values. */
#pragma once

#include "kernels/builtins/overloads.h"

HELPER uint local_linear_id(void)
{
    uint row = __weft_local_id(2) * __weft_local_size(1) + __weft_local_id(1);
    return row * __weft_local_size(0) + __weft_local_id(0);
}

HELPER uint group_items(void)
{
    return __weft_local_size(0) * __weft_local_size(1) * __weft_local_size(2);
}

HELPER uint enqueued_group_items(void)
{
    return __weft_enqueued_local_size(0) * __weft_enqueued_local_size(1) *
           __weft_enqueued_local_size(2);
}

HELPER uint sub_group_lane(void)
{
    return local_linear_id() % __weft_sub_group_size();
}

HELPER uint max_sub_group_size(void)
{
    return __builtin_elementwise_min(__weft_sub_group_size(), enqueued_group_items());
}

/* Combiners of two numbers. LEAST and GREATEST pass over a NaN. */
#define SUM(a, b) (a + b)
#define PRODUCT(a, b) (a * b)
#define LEAST(a, b) __builtin_elementwise_min(a, b)
#define GREATEST(a, b) __builtin_elementwise_max(a, b)
#define AND(a, b) (a & b)
#define OR(a, b) (a | b)
#define XOR(a, b) (a ^ b)

/* Another name for a reduction and its two scans. */
#define RENAME_COLLECTIVE(kind, prefix, name, old_prefix, old_name)                                \
    BUILTIN T prefix##_##kind##_##name(T x)                                                        \
    {                                                                                              \
        return old_prefix##_##kind##_##old_name(x);                                                \
    }
#define RENAME_COLLECTIVES(...)                                                                    \
    RENAME_COLLECTIVE(reduce, __VA_ARGS__)                                                         \
    RENAME_COLLECTIVE(scan_exclusive, __VA_ARGS__)                                                 \
    RENAME_COLLECTIVE(scan_inclusive, __VA_ARGS__)
