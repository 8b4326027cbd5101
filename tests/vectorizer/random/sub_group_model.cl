/* Sub-groups made of local memory and barriers. The whole group takes every way through WHEN and
 * REPEAT, and `active` says which work-items would have. For the others an operation gives 0. */
#define SUB_GROUP_ATTRIBUTE
#define START_SUB_GROUPS                                                                           \
    local uint2 posts[MOST_GROUP_ITEMS];                                                           \
    uint active = 1;

#define LANE (l % SUB_GROUP_SIZE)
#define LANES min(size - (l - LANE), (uint)SUB_GROUP_SIZE)
#define MOST_LANES                                                                                 \
    min((uint)(get_enqueued_local_size(0) * get_enqueued_local_size(1) *                           \
               get_enqueued_local_size(2)),                                                        \
        (uint)SUB_GROUP_SIZE)
#define SUB_GROUP (l / SUB_GROUP_SIZE)

#define WHEN(condition)                                                                            \
    for (uint inner = active && (condition), active = inner, once = 1; once; once = 0)
#define OTHERWISE(condition) WHEN(!(condition))
#define REPEAT(count)                                                                              \
    for (uint trips = active ? (count) & 3 : 0, trip = 0; trip < 3; trip++)                        \
        WHEN(trip < trips)
#define EACH if (active)

#define HIGHEST_uchar UCHAR_MAX
#define HIGHEST_short SHRT_MAX
#define HIGHEST_int INT_MAX
#define HIGHEST_uint UINT_MAX
#define HIGHEST_ulong ULONG_MAX
#define HIGHEST_half INFINITY
#define HIGHEST_float INFINITY
#define HIGHEST_double INFINITY

#define IDENTITY_add(T) 0
#define IDENTITY_mul(T) 1
#define IDENTITY_and(T) -1
#define IDENTITY_or(T) 0
#define IDENTITY_xor(T) 0
#define IDENTITY_min(T) HIGHEST_##T
#define IDENTITY_max(T) (-HIGHEST_##T - 1)

#define INCLUDES_reduce true
#define INCLUDES_scan_inclusive (lane <= LANE)
#define INCLUDES_scan_exclusive (lane < LANE)

/* Combines `term` over the active lanes that are `included`. Both may use `lane`, and `posted`,
 * which is that lane's word. */
#define GATHER(operation, T, word, included, term)                                                 \
    ({                                                                                             \
        posts[l] = (uint2)(active, word);                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        T total = IDENTITY_##operation(T);                                                         \
        for (uint lane = 0; lane < LANES; lane++) {                                                \
            uint posted = posts[l - LANE + lane].y;                                                \
            if (posts[l - LANE + lane].x && (included))                                            \
                total = COMBINE_##operation(total, term);                                          \
        }                                                                                          \
        barrier(CLK_LOCAL_MEM_FENCE);                                                              \
        active ? bits(total) : 0;                                                                  \
    })

#define FOLD(prefix, kind, operation, T, word)                                                     \
    GATHER(operation, T, word, INCLUDES_##kind, to_##T(posted))
#define CLUSTER(operation, T, word, lanes)                                                         \
    GATHER(operation, T, word, lane / lanes == LANE / lanes, to_##T(posted))
#define BALLOT(condition) GATHER(or, uint, (condition) != 0, true, posted << lane)
#define VOTE(prefix, kind, condition) VOTE_##kind(condition)
#define VOTE_any(condition) (BALLOT(condition) != 0)
#define VOTE_all(condition) ((BALLOT(!(condition)) == 0) & active)
#define ELECT() (ctz(BALLOT(1)) == LANE)

#define FROM_LANE(T, word, from)                                                                   \
    ({                                                                                             \
        uint source = from;                                                                        \
        GATHER(or, uint, word, lane == source, bits(to_##T(posted)));                              \
    })
#define FETCH(shuffle, T, word, operand) FROM_LANE(T, word, SOURCE_##shuffle((operand) % LANES))
#define FIRST(T, word) FROM_LANE(T, word, ctz(BALLOT(1)))
