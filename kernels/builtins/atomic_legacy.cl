/* The atomic functions of OpenCL C 1.x: atomic_* on 32 bits and atom_* on 32 and 64. They promise
 * no ordering, but programs build locks from the exchanges, so those have it. */
#include "kernels/builtins/overloads.h"

#define UPDATE(type, space, name, operation, order)                                                \
    BUILTIN type name(volatile space type *object, type value)                                     \
    {                                                                                              \
        return operation((space type *)object, value, order);                                      \
    }

#define COUNT(type, space, name, step)                                                             \
    BUILTIN type name(volatile space type *object)                                                 \
    {                                                                                              \
        return __atomic_fetch_add((space type *)object, step, __ATOMIC_RELAXED);                   \
    }

#define ATOMICS(type, space, prefix)                                                               \
    UPDATE(type, space, prefix##_add, __atomic_fetch_add, __ATOMIC_RELAXED)                        \
    UPDATE(type, space, prefix##_sub, __atomic_fetch_sub, __ATOMIC_RELAXED)                        \
    UPDATE(type, space, prefix##_min, __atomic_fetch_min, __ATOMIC_RELAXED)                        \
    UPDATE(type, space, prefix##_max, __atomic_fetch_max, __ATOMIC_RELAXED)                        \
    UPDATE(type, space, prefix##_and, __atomic_fetch_and, __ATOMIC_RELAXED)                        \
    UPDATE(type, space, prefix##_or, __atomic_fetch_or, __ATOMIC_RELAXED)                          \
    UPDATE(type, space, prefix##_xor, __atomic_fetch_xor, __ATOMIC_RELAXED)                        \
    UPDATE(type, space, prefix##_xchg, __atomic_exchange_n, __ATOMIC_SEQ_CST)                      \
    COUNT(type, space, prefix##_inc, 1)                                                            \
    COUNT(type, space, prefix##_dec, -1)                                                           \
    BUILTIN type prefix##_cmpxchg(volatile space type *object, type expected, type value)          \
    {                                                                                              \
        return __sync_val_compare_and_swap((space type *)object, expected, value);                 \
    }

#define ATOMICS_IN(space)                                                                          \
    ATOMICS(int, space, atomic)                                                                    \
    ATOMICS(uint, space, atomic)                                                                   \
    BUILTIN float atomic_xchg(volatile space float *object, float value)                           \
    {                                                                                              \
        return as_float(atomic_xchg((volatile space uint *)object, as_uint(value)));               \
    }

#define ATOMS_IN(space)                                                                            \
    ATOMICS(int, space, atom)                                                                      \
    ATOMICS(uint, space, atom)                                                                     \
    ATOMICS(long, space, atom)                                                                     \
    ATOMICS(ulong, space, atom)

ATOMICS_IN(global)
ATOMICS_IN(local)
ATOMICS_IN(generic)
ATOMS_IN(global)
ATOMS_IN(local)
