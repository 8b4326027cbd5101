/* As much of OpenCL C as kernels/traps.cl uses, for host_range.h. It takes over common words, so it
 * is included last. `local` declares a variable, and IN_LOCAL_MEMORY what a pointer points to. */
#pragma once

#include "host_range.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

typedef uint8_t uchar;
typedef uint16_t ushort;
typedef uint32_t uint;
typedef uint64_t ulong;
typedef struct {
    uint x, y, z, padding;
} uint3;

#define long __INT64_TYPE__ /* C's has 32 bits on Windows */
#define kernel static
#define global
#define local static
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define IN_LOCAL_MEMORY
#define CONSTANT static const

#define UNSPECIFIED(value) 0
#define SUB_GROUPS_OF_8

#define get_global_id(d) (host_item->global_id[d])
#define get_global_size(d) (host_item->global_size[d])
#define get_global_offset(d) (host_item->offset[d])
#define get_group_id(d) (host_item->group_id[d])
#define get_local_id(d) (host_item->local_id[d])
#define get_local_size(d) (host_item->local_size[d])
#define get_sub_group_id() (host_item->linear_id / 8)
#define get_sub_group_local_id() (host_item->linear_id % 8)

#define barrier(flags) host_barrier()
#define mem_fence(flags)
#define atomic_inc(pointer) __atomic_fetch_add(pointer, 1, __ATOMIC_RELAXED)
#define atomic_sub(pointer, value) __atomic_fetch_sub(pointer, value, __ATOMIC_RELAXED)
#define atomic_xor(pointer, value) __atomic_fetch_xor(pointer, value, __ATOMIC_RELAXED)
#define atomic_xchg(pointer, value) __atomic_exchange_n(pointer, value, __ATOMIC_RELAXED)

#define sin sinf
#define native_rsqrt(x) (1 / sqrtf(x))

static inline int clamp(int x, int least, int most)
{
    return x < least ? least : x > most ? most : x;
}

static inline uint3 vload3(size_t index, const uint *words)
{
    return (uint3){words[3 * index], words[3 * index + 1], words[3 * index + 2], 0};
}

static inline void vstore3(uint3 value, size_t index, uint *words)
{
    memcpy(&words[3 * index], &value, 3 * sizeof *words);
}

static inline size_t get_sub_group_size(void)
{
    size_t rest = host_item->group_items - 8 * get_sub_group_id();
    return rest < 8 ? rest : 8;
}

/* The whole group must call it. */
static inline uint sub_group_reduce_add(uint value)
{
    static uint sums[128];
    sums[get_sub_group_id()] = 0;
    host_barrier();
    sums[get_sub_group_id()] += value;
    host_barrier();
    value = sums[get_sub_group_id()];
    host_barrier();
    return value;
}
