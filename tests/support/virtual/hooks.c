/* The calls that -fsanitize=thread puts in the code. Fibers never run at once, so an atomic
 * operation is a plain one. */
#include "tests/support/virtual/virtual.h"

#include <string.h>

static void report(const volatile void *address, size_t size, unsigned access, const void *code)
{
    if (fiber_running && (uintptr_t)address - (uintptr_t)fiber_running >= sizeof *fiber_running)
        virtual_access(address, size, access, code);
}

#define REPORT(address, size, access) report(address, size, access, __builtin_return_address(0))

#define PLAIN(name, access)                                                                        \
    void __tsan_##name##1(void *at)                                                                \
    {                                                                                              \
        REPORT(at, 1, access);                                                                     \
    }                                                                                              \
    void __tsan_##name##2(void *at)                                                                \
    {                                                                                              \
        REPORT(at, 2, access);                                                                     \
    }                                                                                              \
    void __tsan_##name##4(void *at)                                                                \
    {                                                                                              \
        REPORT(at, 4, access);                                                                     \
    }                                                                                              \
    void __tsan_##name##8(void *at)                                                                \
    {                                                                                              \
        REPORT(at, 8, access);                                                                     \
    }                                                                                              \
    void __tsan_##name##16(void *at)                                                               \
    {                                                                                              \
        REPORT(at, 16, access);                                                                    \
    }                                                                                              \
    void __tsan_##name##_range(void *at, size_t size)                                              \
    {                                                                                              \
        REPORT(at, size, access);                                                                  \
    }
PLAIN(read, ACCESS_READ)
PLAIN(write, ACCESS_WRITE)
PLAIN(unaligned_read, ACCESS_READ)
PLAIN(unaligned_write, ACCESS_WRITE)

enum { UPDATE = ACCESS_ATOMIC | ACCESS_WRITE | ACCESS_ORDERED };

#define FETCH(bits, name, result)                                                                  \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t value)          \
    {                                                                                              \
        REPORT(at, sizeof *at, UPDATE);                                                            \
        uint##bits##_t old = *at;                                                                  \
        *at = result;                                                                              \
        return old;                                                                                \
    }

#define SWAP_IF(bits, name)                                                                        \
    int __tsan_atomic##bits##_##name(uint##bits##_t *at, uint##bits##_t *old,                      \
                                     uint##bits##_t value)                                         \
    {                                                                                              \
        REPORT(at, sizeof *at, UPDATE);                                                            \
        bool is_equal = *at == *old;                                                               \
        *old = *at;                                                                                \
        *at = is_equal ? value : *at;                                                              \
        return is_equal;                                                                           \
    }

#define ATOMICS(bits)                                                                              \
    uint##bits##_t __tsan_atomic##bits##_load(uint##bits##_t *at)                                  \
    {                                                                                              \
        REPORT(at, sizeof *at, ACCESS_ATOMIC);                                                     \
        return *at;                                                                                \
    }                                                                                              \
    void __tsan_atomic##bits##_store(uint##bits##_t *at, uint##bits##_t value, int order)          \
    {                                                                                              \
        REPORT(at, sizeof *at, order == __ATOMIC_SEQ_CST ? UPDATE : ACCESS_ATOMIC | ACCESS_WRITE); \
        *at = value;                                                                               \
    }                                                                                              \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                     \
        uint##bits##_t *at, uint##bits##_t expected, uint##bits##_t value)                         \
    {                                                                                              \
        REPORT(at, sizeof *at, UPDATE);                                                            \
        uint##bits##_t old = *at;                                                                  \
        *at = old == expected ? value : old;                                                       \
        return old;                                                                                \
    }                                                                                              \
    FETCH(bits, exchange, value)                                                                   \
    FETCH(bits, fetch_add, old + value)                                                            \
    FETCH(bits, fetch_sub, old - value)                                                            \
    FETCH(bits, fetch_and, (old & value))                                                          \
    FETCH(bits, fetch_or, old | value)                                                             \
    SWAP_IF(bits, compare_exchange_strong)                                                         \
    SWAP_IF(bits, compare_exchange_weak)
ATOMICS(8)
ATOMICS(32)
ATOMICS(64)

void *__tsan_memset(void *target, int byte, size_t size)
{
    REPORT(target, size, ACCESS_WRITE);
    return memset(target, byte, size);
}

void *__tsan_memcpy(void *target, const void *source, size_t size)
{
    REPORT(source, size, ACCESS_READ);
    REPORT(target, size, ACCESS_WRITE);
    return memmove(target, source, size);
}

void __tsan_init(void)
{
}

void __tsan_func_entry(void)
{
}

void __tsan_func_exit(void)
{
}
