/* As much of OpenCL C as random kernels without a feature use, for Clang's C and host_range.h. */
#include "../host_range.h"

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned uint;
typedef unsigned long ulong;
typedef uchar uchar4 __attribute__((ext_vector_type(4)));
typedef uint uint2 __attribute__((ext_vector_type(2)));
typedef uint uint3 __attribute__((ext_vector_type(3)));
typedef uint uint4 __attribute__((ext_vector_type(4)));

#define kernel
#define global
#define constant const
#define LOCAL static
#define VECTOR(type, ...) ((type){__VA_ARGS__})
#define SHIFT(count) ((count) & 31)

#define get_global_id(d) (host_item->global_id[d])
#define get_global_size(d) (host_item->global_size[d])
#define get_global_offset(d) (host_item->offset[d])
#define get_group_id(d) (host_item->group_id[d])
#define get_local_id(d) (host_item->local_id[d])
#define get_local_size(d) (host_item->local_size[d])
#define barrier(flags) host_barrier()

#define atomic_add(pointer, value) __atomic_fetch_add(pointer, value, __ATOMIC_RELAXED)
#define atomic_max(pointer, value) __atomic_fetch_max(pointer, value, __ATOMIC_RELAXED)
#define atomic_xor(pointer, value) __atomic_fetch_xor(pointer, value, __ATOMIC_RELAXED)
#define atomic_cmpxchg __sync_val_compare_and_swap

#define as_uint(value) __builtin_bit_cast(uint, value)
#define as_uchar4(value) __builtin_bit_cast(uchar4, value)
#define convert_uint4(value) __builtin_convertvector(value, uint4)
#define min __builtin_elementwise_min
#define clamp(x, least, most) min(__builtin_elementwise_max(x, least), most)
#define rotate __builtin_rotateleft32
#define popcount (uint) __builtin_popcount
#define add_sat __builtin_elementwise_add_sat
#define mul_hi(a, b) (uint)((ulong)(a) * (b) >> 32)
#define fabs __builtin_fabsf
#define fma __builtin_fmaf
#define sqrt __builtin_sqrtf

#define vload3(index, words)                                                                       \
    VECTOR(uint3, (words)[3 * (index)], (words)[3 * (index) + 1], (words)[3 * (index) + 2])
#define STORE_VECTOR(n)                                                                            \
    static void vstore##n(uint##n value, ulong index, uint *words)                                 \
    {                                                                                              \
        __builtin_memcpy(words + n * index, &value, n * sizeof *words);                            \
    }
STORE_VECTOR(2)
STORE_VECTOR(3)
STORE_VECTOR(4)
