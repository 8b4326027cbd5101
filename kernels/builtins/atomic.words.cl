/* The C11 atomic functions, with those of cl_ext_float_atomics. Every scope is served as the
 * widest, and every order but relaxed as sequentially consistent, except by a store, where that
 * costs more. */
#include "kernels/builtins/overloads.h"

#define A JOIN(atomic_, T)
#define U UNSIGNED(T)

/* Given a function's form with an order, defines the forms without one and with a scope. */
#define OTHER_FORMS(R, name, parameters, arguments)                                                \
    BUILTIN R name(UNWRAP parameters)                                                              \
    {                                                                                              \
        return name##_explicit(UNWRAP arguments, memory_order_seq_cst);                            \
    }                                                                                              \
    BUILTIN R name##_explicit(UNWRAP parameters, memory_order order, memory_scope scope)           \
    {                                                                                              \
        return name##_explicit(UNWRAP arguments, order);                                           \
    }

#define ORDERED(operation, ...)                                                                    \
    (order == memory_order_relaxed ? operation(__VA_ARGS__, __ATOMIC_RELAXED)                      \
                                   : operation(__VA_ARGS__, __ATOMIC_SEQ_CST))

#define FETCH(space, name, Operand)                                                                \
    BUILTIN T atomic_fetch_##name##_explicit(volatile space A *object, Operand value,              \
                                             memory_order order)                                   \
    {                                                                                              \
        return ORDERED(__atomic_fetch_##name, (space T *)object, value);                           \
    }                                                                                              \
    OTHER_FORMS(T, atomic_fetch_##name, (volatile space A * object, Operand value), (object, value))

#define ACCESS(space)                                                                              \
    BUILTIN void atomic_init(volatile space A *object, T value)                                    \
    {                                                                                              \
        *(space T *)object = value;                                                                \
    }                                                                                              \
    BUILTIN T atomic_load_explicit(volatile space A *object, memory_order order)                   \
    {                                                                                              \
        return AS(T, (U)ORDERED(__atomic_load_n, (space U *)object));                              \
    }                                                                                              \
    OTHER_FORMS(T, atomic_load, (volatile space A * object), (object))                             \
    BUILTIN void atomic_store_explicit(volatile space A *object, T value, memory_order order)      \
    {                                                                                              \
        __atomic_store_n((space U *)object, AS(U, value), order);                                  \
    }                                                                                              \
    OTHER_FORMS(void, atomic_store, (volatile space A * object, T value), (object, value))         \
    BUILTIN T atomic_exchange_explicit(volatile space A *object, T value, memory_order order)      \
    {                                                                                              \
        return AS(T, (U)ORDERED(__atomic_exchange_n, (space U *)object, AS(U, value)));            \
    }                                                                                              \
    OTHER_FORMS(T, atomic_exchange, (volatile space A * object, T value), (object, value))

#define ARITHMETIC(space)                                                                          \
    FETCH(space, add, T) FETCH(space, sub, T) FETCH(space, min, T) FETCH(space, max, T)
#define BITWISE(space) FETCH(space, and, T) FETCH(space, or, T) FETCH(space, xor, T)
/* An atomic_uintptr_t moves by a ptrdiff_t. */
#define ADDRESS_ARITHMETIC(space) FETCH(space, add, long) FETCH(space, sub, long)

#define COMPARE_EXCHANGE(name, space, expected_space)                                              \
    BUILTIN bool name(volatile space A *object, expected_space T *expected, T value)               \
    {                                                                                              \
        U wanted = AS(U, *expected);                                                               \
        U found = __sync_val_compare_and_swap((space U *)object, wanted, AS(U, value));            \
        if (found != wanted)                                                                       \
            *expected = AS(T, found);                                                              \
        return found == wanted;                                                                    \
    }                                                                                              \
    BUILTIN bool name##_explicit(volatile space A *object, expected_space T *expected, T value,    \
                                 memory_order success, memory_order failure)                       \
    {                                                                                              \
        return name(object, expected, value);                                                      \
    }                                                                                              \
    BUILTIN bool name##_explicit(volatile space A *object, expected_space T *expected, T value,    \
                                 memory_order success, memory_order failure, memory_scope scope)   \
    {                                                                                              \
        return name(object, expected, value);                                                      \
    }

#define COMPARE_EXCHANGES(expected_space, space)                                                   \
    COMPARE_EXCHANGE(atomic_compare_exchange_strong, space, expected_space)                        \
    COMPARE_EXCHANGE(atomic_compare_exchange_weak, space, expected_space)
#define COMPARISONS(space) FOR_WRITABLE_SPACES(COMPARE_EXCHANGES, space)

/* An atomic_flag is an atomic_int. */
#define FLAG(space)                                                                                \
    BUILTIN bool atomic_flag_test_and_set_explicit(volatile space A *flag, memory_order order)     \
    {                                                                                              \
        return atomic_exchange_explicit(flag, 1, order);                                           \
    }                                                                                              \
    OTHER_FORMS(bool, atomic_flag_test_and_set, (volatile space A * flag), (flag))                 \
    BUILTIN void atomic_flag_clear_explicit(volatile space A *flag, memory_order order)            \
    {                                                                                              \
        atomic_store_explicit(flag, 0, order);                                                     \
    }                                                                                              \
    OTHER_FORMS(void, atomic_flag_clear, (volatile space A * flag), (flag))

#define FOR_SHARED_SPACES(M) M(global) M(local) M(generic)

FOR_SHARED_SPACES(ACCESS)
FOR_SHARED_SPACES(ARITHMETIC)
#if BITS(T) > 16
FOR_SHARED_SPACES(COMPARISONS)
#endif
#if !IS_REAL(T)
FOR_SHARED_SPACES(BITWISE)
#endif
#if IS_SIGNED(T) && BITS(T) == 32
FOR_SHARED_SPACES(FLAG)
#elif !IS_SIGNED(T) && !IS_REAL(T) && BITS(T) == 64
FOR_SHARED_SPACES(ADDRESS_ARITHMETIC)
#endif

#if BITS(T) == 16

/* Clang's own declarations of the store take the value as an atomic_half. */
#define STORE_OF_ATOMIC(space, name, ordering, ...)                                                \
    BUILTIN void name(volatile space A *object, A value, ##__VA_ARGS__)                            \
    {                                                                                              \
        __atomic_store_n((space U *)object, *(private U *)&value, ordering);                       \
    }
#define STORES_OF_ATOMIC(space)                                                                    \
    STORE_OF_ATOMIC(space, atomic_store, __ATOMIC_SEQ_CST)                                         \
    STORE_OF_ATOMIC(space, atomic_store_explicit, order, memory_order order)                       \
    STORE_OF_ATOMIC(space, atomic_store_explicit, order, memory_order order, memory_scope scope)
FOR_SHARED_SPACES(STORES_OF_ATOMIC)

#endif
