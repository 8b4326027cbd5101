/* The work-item functions. The primitives take a literal dimension, so a variable one selects. */
#include "kernels/builtins/group.h"

#define BY_DIMENSION(name, primitive, beyond)                                                      \
    BUILTIN size_t name(uint dimension)                                                            \
    {                                                                                              \
        size_t x = primitive(0), y = primitive(1), z = primitive(2);                               \
        size_t result = dimension == 2 ? z : beyond;                                               \
        result = dimension == 1 ? y : result;                                                      \
        return dimension == 0 ? x : result;                                                        \
    }

BY_DIMENSION(get_global_id, __weft_global_id, 0)
BY_DIMENSION(get_global_offset, __weft_global_offset, 0)
BY_DIMENSION(get_global_size, __weft_global_size, 1)
BY_DIMENSION(get_group_id, __weft_group_id, 0)
BY_DIMENSION(get_num_groups, __weft_group_count, 1)
BY_DIMENSION(get_local_id, __weft_local_id, 0)
BY_DIMENSION(get_local_size, __weft_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, __weft_enqueued_local_size, 1)

BUILTIN size_t get_global_linear_id(void)
{
    size_t x = __weft_global_id(0) - __weft_global_offset(0);
    size_t y = __weft_global_id(1) - __weft_global_offset(1);
    size_t z = __weft_global_id(2) - __weft_global_offset(2);
    return (z * __weft_global_size(1) + y) * __weft_global_size(0) + x;
}

BUILTIN uint get_sub_group_size(void)
{
    uint first = local_linear_id() & -__weft_sub_group_size();
    return __builtin_elementwise_min(__weft_sub_group_size(), group_items() - first);
}

#define QUERY(R, name, expression) BUILTIN R get_##name(void) RETURN(expression)
#define SUB_GROUPS_IN(items) ((items + __weft_sub_group_size() - 1) / __weft_sub_group_size())

QUERY(uint, work_dim, __weft_dimensions())
QUERY(size_t, local_linear_id, local_linear_id())
QUERY(uint, max_sub_group_size, max_sub_group_size())
QUERY(uint, num_sub_groups, SUB_GROUPS_IN(group_items()))
QUERY(uint, enqueued_num_sub_groups, SUB_GROUPS_IN(enqueued_group_items()))
QUERY(uint, sub_group_id, local_linear_id() / __weft_sub_group_size())
QUERY(uint, sub_group_local_id, sub_group_lane())
