/* Reductions and scans over a sub-group. The primitives leave out the work-items that take no part,
 * so the uniform functions are the non-uniform ones under another name. */
#include "kernels/builtins/group.h"
#include "kernels/builtins/ranges.h"

DECLARE_SUB_GROUP_PRIMITIVES(T);

#define COLLECTIVES(prefix, name, combiner, identity, combine, operand)                            \
    BUILTIN T prefix##_reduce_##name(T x)                                                          \
    {                                                                                              \
        return __weft_sub_group_reduce(operand, identity, combiner, __weft_sub_group_size());      \
    }                                                                                              \
    BUILTIN T prefix##_scan_exclusive_##name(T x)                                                  \
    {                                                                                              \
        return __weft_sub_group_scan(operand, identity, combiner);                                 \
    }                                                                                              \
    BUILTIN T prefix##_scan_inclusive_##name(T x)                                                  \
    {                                                                                              \
        return combine(prefix##_scan_exclusive_##name(x), operand);                                \
    }

/* The primitive needs a constant size. A program should give one, and then one call remains. */
#define CLUSTER(size, ...)                                                                         \
    if (size < __weft_sub_group_size() && cluster <= size)                                         \
        return __weft_sub_group_reduce(__VA_ARGS__, size);
#define CLUSTERS(...)                                                                              \
    CLUSTER(1, __VA_ARGS__)                                                                        \
    CLUSTER(2, __VA_ARGS__)                                                                        \
    CLUSTER(4, __VA_ARGS__)                                                                        \
    CLUSTER(8, __VA_ARGS__)                                                                        \
    CLUSTER(16, __VA_ARGS__)                                                                       \
    CLUSTER(32, __VA_ARGS__)                                                                       \
    return __weft_sub_group_reduce(__VA_ARGS__, __weft_sub_group_size());

#define NON_UNIFORM(name, combiner, identity, combine, operand)                                    \
    COLLECTIVES(sub_group_non_uniform, name, combiner, (T)identity, combine, operand)              \
    BUILTIN T sub_group_clustered_reduce_##name(T x, uint cluster)                                 \
    {                                                                                              \
        CLUSTERS(operand, (T)identity, combiner)                                                   \
    }

#define BOTH_KINDS(name, combiner, identity, combine)                                              \
    COLLECTIVES(sub_group, name, combiner, (T)identity, combine, x)                                \
    NON_UNIFORM(name, combiner, identity, combine, x)

#define HAS_SIGN (IS_SIGNED(T) || IS_REAL(T))

BOTH_KINDS(add, WEFT_ADD, 0, SUM)
BOTH_KINDS(min, HAS_SIGN ? WEFT_SIGNED_MIN : WEFT_UNSIGNED_MIN, TOP(T), LEAST)
BOTH_KINDS(max, HAS_SIGN ? WEFT_SIGNED_MAX : WEFT_UNSIGNED_MAX, BOTTOM(T), GREATEST)
NON_UNIFORM(mul, WEFT_MUL, 1, PRODUCT, x)

/* The SPIR-V translator's names for the instructions of SPV_KHR_uniform_group_instructions. */
#define UNIFORM(name, old_name) RENAME_COLLECTIVES(sub_group, name, sub_group_non_uniform, old_name)
UNIFORM(mul, mul)

#if !IS_REAL(T)
NON_UNIFORM(and, WEFT_AND, -1, AND, x)
NON_UNIFORM(or, WEFT_OR, 0, OR, x)
NON_UNIFORM(xor, WEFT_XOR, 0, XOR, x)
UNIFORM(bitwise_and, and)
UNIFORM(bitwise_or, or)
UNIFORM(bitwise_xor, xor)
#endif

#if IS_SIGNED(T) && BITS(T) == 32
NON_UNIFORM(logical_and, WEFT_AND, 1, AND, (x != 0))
NON_UNIFORM(logical_or, WEFT_OR, 0, OR, (x != 0))
NON_UNIFORM(logical_xor, WEFT_XOR, 0, XOR, (x != 0))
UNIFORM(logical_and, logical_and)
UNIFORM(logical_or, logical_or)
UNIFORM(logical_xor, logical_xor)
#endif

#if !IS_REAL(T) && BITS(T) < 32
RENAME_COLLECTIVES(intel_sub_group, add, sub_group, add)
RENAME_COLLECTIVES(intel_sub_group, min, sub_group, min)
RENAME_COLLECTIVES(intel_sub_group, max, sub_group, max)
#endif
