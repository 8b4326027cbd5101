/* What every program sees before its own source: Clang's types and macros, and the builtins that
 * Clang does not declare. */
#pragma clang system_header

#include "opencl-c-base.h"

#ifdef __WEFT_OPENCL_C_3_1
#undef __OPENCL_C_VERSION__
#define __OPENCL_C_VERSION__ 310
#endif

/* Clang 22 crashes on its own constants of these types, or makes invalid code of them. */
#ifdef __opencl_c_pipes
__attribute__((__overloadable__, __const__)) reserve_id_t __null_reserve_id(void);
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __null_reserve_id()
#endif
#ifdef __opencl_c_device_enqueue
__attribute__((__overloadable__, __const__)) queue_t __null_queue(void);
__attribute__((__overloadable__, __const__)) clk_event_t __null_event(void);
#undef CLK_NULL_QUEUE
#define CLK_NULL_QUEUE __null_queue()
#undef CLK_NULL_EVENT
#define CLK_NULL_EVENT __null_event()
#endif

#ifndef __WEFT_WITHOUT_EXTENSIONS

#define __WEFT_BUILTIN __attribute__((__overloadable__, __convergent__))
#define __WEFT_WIDTHS(M, type) M(type, ) M(type, 2) M(type, 3) M(type, 4) M(type, 8) M(type, 16)

#define __WEFT_COLLECTIVES(prefix, name, type)                                                     \
    __WEFT_BUILTIN type prefix##_reduce_##name(type);                                              \
    __WEFT_BUILTIN type prefix##_scan_exclusive_##name(type);                                      \
    __WEFT_BUILTIN type prefix##_scan_inclusive_##name(type);

#define __WEFT_SHUFFLES(type, n)                                                                   \
    __WEFT_BUILTIN type##n intel_sub_group_shuffle(type##n, uint);                                 \
    __WEFT_BUILTIN type##n intel_sub_group_shuffle_down(type##n, type##n, uint);                   \
    __WEFT_BUILTIN type##n intel_sub_group_shuffle_up(type##n, type##n, uint);                     \
    __WEFT_BUILTIN type##n intel_sub_group_shuffle_xor(type##n, uint);
__WEFT_WIDTHS(__WEFT_SHUFFLES, float)
__WEFT_WIDTHS(__WEFT_SHUFFLES, int)
__WEFT_WIDTHS(__WEFT_SHUFFLES, uint)
__WEFT_SHUFFLES(long, )
__WEFT_SHUFFLES(ulong, )
__WEFT_SHUFFLES(double, )
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_SHUFFLES(half, )
__WEFT_COLLECTIVES(work_group, mul, half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable

#define __WEFT_BROADCAST(type, n) __WEFT_BUILTIN type##n intel_sub_group_broadcast(type##n, uint);
#define __WEFT_SMALL_INTEGER(type)                                                                 \
    __WEFT_WIDTHS(__WEFT_SHUFFLES, type)                                                           \
    __WEFT_WIDTHS(__WEFT_BROADCAST, type)                                                          \
    __WEFT_COLLECTIVES(intel_sub_group, add, type)                                                 \
    __WEFT_COLLECTIVES(intel_sub_group, min, type)                                                 \
    __WEFT_COLLECTIVES(intel_sub_group, max, type)
__WEFT_SMALL_INTEGER(char)
__WEFT_SMALL_INTEGER(uchar)
__WEFT_SMALL_INTEGER(short)
__WEFT_SMALL_INTEGER(ushort)

#ifdef __opencl_c_read_write_images
#define __WEFT_IF_READ_WRITE(...) __VA_ARGS__
#else
#define __WEFT_IF_READ_WRITE(...)
#endif
#define __WEFT_READ(suffix, type, ...)                                                             \
    __WEFT_BUILTIN type intel_sub_group_block_read##suffix(__VA_ARGS__);
#define __WEFT_WRITE(suffix, type, ...)                                                            \
    __WEFT_BUILTIN void intel_sub_group_block_write##suffix(__VA_ARGS__, type);
#define __WEFT_BLOCK(suffix, type, n)                                                              \
    __WEFT_READ(suffix##n, type##n, const __global type *)                                         \
    __WEFT_READ(suffix##n, type##n, const __local type *)                                          \
    __WEFT_READ(suffix##n, type##n, __read_only image2d_t, int2)                                   \
    __WEFT_WRITE(suffix##n, type##n, __global type *)                                              \
    __WEFT_WRITE(suffix##n, type##n, __local type *)                                               \
    __WEFT_WRITE(suffix##n, type##n, __write_only image2d_t, int2)                                 \
    __WEFT_IF_READ_WRITE(__WEFT_READ(suffix##n, type##n, __read_write image2d_t, int2)             \
                         __WEFT_WRITE(suffix##n, type##n, __read_write image2d_t, int2))
#define __WEFT_BLOCKS(suffix, type)                                                                \
    __WEFT_BLOCK(suffix, type, )                                                                   \
    __WEFT_BLOCK(suffix, type, 2)                                                                  \
    __WEFT_BLOCK(suffix, type, 4)                                                                  \
    __WEFT_BLOCK(suffix, type, 8)                                                                  \
    __WEFT_BLOCK(suffix, type, 16)
__WEFT_BLOCKS(, uint)
__WEFT_BLOCKS(_uc, uchar)
__WEFT_BLOCKS(_us, ushort)
__WEFT_BLOCKS(_ui, uint)
__WEFT_BLOCKS(_ul, ulong)

#define __WEFT_BFLOAT16(type, n)                                                                   \
    __attribute__((__overloadable__)) ushort##n intel_convert_bfloat16##n##_as_ushort##n(type##n); \
    __attribute__((__overloadable__)) type##n intel_convert_as_bfloat16##n##_float##n(ushort##n);
__WEFT_WIDTHS(__WEFT_BFLOAT16, float)

/* In C++, `and` is an operator, which cannot be pasted. */
#define __WEFT_BITWISE(kind, type)                                                                 \
    __WEFT_BUILTIN type work_group_##kind##_and(type);                                             \
    __WEFT_BUILTIN type work_group_##kind##_or(type);                                              \
    __WEFT_BUILTIN type work_group_##kind##_xor(type);
#define __WEFT_WORD(type)                                                                          \
    __WEFT_COLLECTIVES(work_group, mul, type)                                                      \
    __WEFT_BITWISE(reduce, type)                                                                   \
    __WEFT_BITWISE(scan_exclusive, type)                                                           \
    __WEFT_BITWISE(scan_inclusive, type)
__WEFT_WORD(int)
__WEFT_WORD(uint)
__WEFT_WORD(long)
__WEFT_WORD(ulong)
__WEFT_COLLECTIVES(work_group, mul, float)
__WEFT_COLLECTIVES(work_group, mul, double)
__WEFT_COLLECTIVES(work_group, logical_and, int)
__WEFT_COLLECTIVES(work_group, logical_or, int)
__WEFT_COLLECTIVES(work_group, logical_xor, int)

#endif
