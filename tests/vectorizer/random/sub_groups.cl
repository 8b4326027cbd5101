/* Sub-group operations, and the control flow around them. No width makes scalar code of these, so
 * the reference is sub_group_model.cl, which defines the same macros without them. */

/* The lane that each shuffle reads. */
#define SOURCE_sub_group_broadcast(k) (k)
#define SOURCE_sub_group_non_uniform_broadcast(k) (k)
#define SOURCE_sub_group_shuffle(k) (k)
#define SOURCE_sub_group_shuffle_xor(k) (LANE ^ (k))
#define SOURCE_sub_group_shuffle_up(k) (LANE - (k))
#define SOURCE_sub_group_shuffle_down(k) (LANE + (k))
#define SOURCE_sub_group_rotate(k) ((LANE + (k)) % MOST_LANES)
#define SOURCE_rotate_in_fours(k) (LANE / 4 * 4 + (LANE + (k)) % 4)
#define SOURCE_intel_sub_group_shuffle(k) (k)
#define SOURCE_intel_sub_group_shuffle_xor(k) (LANE ^ (k))

#ifdef REFERENCE
#include "sub_group_model.cl"
#else

#define SUB_GROUP_ATTRIBUTE __attribute__((intel_reqd_sub_group_size(SUB_GROUP_SIZE)))
#define START_SUB_GROUPS

#define LANE get_sub_group_local_id()
#define LANES get_sub_group_size()
#define MOST_LANES get_max_sub_group_size()
#define SUB_GROUP get_sub_group_id()

#define WHEN(condition) if (condition)
#define OTHERWISE(condition) else
#define REPEAT(count) for (uint trips = (count) & 3; trips; trips--)
#define EACH

#define FOLD(prefix, kind, operation, T, word) bits(prefix##_##kind##_##operation(to_##T(word)))
#define CLUSTER(operation, T, word, lanes)                                                         \
    bits(sub_group_clustered_reduce_##operation(to_##T(word), lanes))
#define FIRST(T, word) bits(sub_group_broadcast_first(to_##T(word)))
#define VOTE(prefix, kind, condition) (prefix##_##kind(condition) != 0)
#define BALLOT(condition) sub_group_ballot(condition).x
#define ELECT() (sub_group_elect() != 0)

#define rotate_in_fours(x, distance) sub_group_clustered_rotate(x, distance, 4)

/* 0 where the source takes no part, and the result is undefined. */
#define FETCH(shuffle, T, word, operand)                                                           \
    ({                                                                                             \
        uint amount = (operand) % LANES, source = SOURCE_##shuffle(amount), present = BALLOT(1);   \
        uint fetched = bits(shuffle(to_##T(word), amount));                                        \
        source < LANES && present >> source & 1 ? fetched : 0;                                     \
    })

#endif
