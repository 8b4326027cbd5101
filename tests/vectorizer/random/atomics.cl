/* Atomic operations whose outcome does not depend on their order. Each type and operation has a row
 * of cells to itself. Those of `min` and `and` come last, and start as bytes of HIGH_BYTE. */
enum { ROW_uint, ROW_int, ROW_ulong, ROW_float, ROW_double, ROW_half, TYPES };
enum { ROWS_add, ROWS_sub = ROWS_add, ROWS_max, ROWS_or, ROWS_xor, ROWS_min, ROWS_and };

#define ROW(cells, T, operation) ((cells) + (ROWS_##operation * TYPES + ROW_##T) * ROW_CELLS)
#define COUNTER(cells, place) (cells##_as_words + place)

/* The changes of a cell add up only if all are seen, so a row has a half for each kind. */
#define UNSEEN(index) ((index) % (ROW_CELLS / 2))
#define SEEN(index) (ROW_CELLS / 2 + UNSEEN(index))

/* Whole words would soon clear or set every bit. */
#define OPERAND_and(T, word) ~((T)1 << (word))
#define OPERAND_or(T, word) ((T)1 << (word))
#define OPERAND_add(T, word) to_##T(word)
#define OPERAND_sub OPERAND_add
#define OPERAND_xor OPERAND_add
#define OPERAND_min OPERAND_add
#define OPERAND_max OPERAND_add

#define APPLY(cells, T, operation, place, operand, order)                                          \
    atomic_fetch_##operation##_explicit((atomic_##T *)ROW(cells, T, operation) + place, operand,   \
                                        memory_order_##order)

#define UPDATE(cells, T, operation, index, word, order)                                            \
    APPLY(cells, T, operation, UNSEEN(index), OPERAND_##operation(T, word), order)

/* An update whose result is used. */
#define OBSERVE(cells, T, operation, index, word, order)                                           \
    ({                                                                                             \
        T operand = OPERAND_##operation(T, word);                                                  \
        T before = APPLY(cells, T, operation, SEEN(index), operand, order);                        \
        atomic_add(out, change_of(bits(before), bits((T)COMBINE_##operation(before, operand))));   \
    })

#define global_cells ((global ulong *)(out + SUM_WORDS))
#define global_cells_as_words (out + SUM_WORDS)

#if HAS_BARRIERS
#define local_cells_as_words ((local uint *)local_cells)
#define START_ATOMICS                                                                              \
    local ulong local_cells[CELLS];                                                                \
    for (uint i = l; i < CELLS; i += size)                                                         \
        local_cells[i] = i < LOW_CELLS ? 0 : HIGH_BYTE * 0x0101010101010101UL;                     \
    barrier(CLK_LOCAL_MEM_FENCE);
#define END_ATOMICS                                                                                \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    for (uint i = l; i < CELLS; i += size)                                                         \
        mine[21 * items + g] += bits(local_cells[i]) * (2 * i + 1);
#else
#define local_cells global_cells
#define local_cells_as_words global_cells_as_words
#define START_ATOMICS
#define END_ATOMICS
#endif
