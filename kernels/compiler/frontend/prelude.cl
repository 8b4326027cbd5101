/* What every program sees before its own source: Clang's types and macros, and the builtins that
 * Clang does not declare. */
#pragma clang system_header

#include "opencl-c-base.h"

#ifndef __WEFT_WITHOUT_INTEL

#define __WEFT_BUILTIN __attribute__((__overloadable__, __convergent__))

#define __WEFT_SHUFFLES(type)                                                                      \
    __WEFT_BUILTIN type intel_sub_group_shuffle(type, uint);                                       \
    __WEFT_BUILTIN type intel_sub_group_shuffle_down(type, type, uint);                            \
    __WEFT_BUILTIN type intel_sub_group_shuffle_up(type, type, uint);                              \
    __WEFT_BUILTIN type intel_sub_group_shuffle_xor(type, uint);
#define __WEFT_VECTOR_SHUFFLES(type)                                                               \
    __WEFT_SHUFFLES(type)                                                                          \
    __WEFT_SHUFFLES(type##2)                                                                       \
    __WEFT_SHUFFLES(type##3)                                                                       \
    __WEFT_SHUFFLES(type##4)                                                                       \
    __WEFT_SHUFFLES(type##8)                                                                       \
    __WEFT_SHUFFLES(type##16)
__WEFT_VECTOR_SHUFFLES(float)
__WEFT_VECTOR_SHUFFLES(int)
__WEFT_VECTOR_SHUFFLES(uint)
__WEFT_SHUFFLES(long)
__WEFT_SHUFFLES(ulong)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
__WEFT_SHUFFLES(double)

#ifdef __opencl_c_read_write_images
#define __WEFT_IF_READ_WRITE(...) __VA_ARGS__
#else
#define __WEFT_IF_READ_WRITE(...)
#endif
#define __WEFT_BLOCKS(count)                                                                       \
    __WEFT_BUILTIN uint##count intel_sub_group_block_read##count(const __global uint *);           \
    __WEFT_BUILTIN uint##count intel_sub_group_block_read##count(__read_only image2d_t, int2);     \
    __WEFT_BUILTIN void intel_sub_group_block_write##count(__global uint *, uint##count);          \
    __WEFT_BUILTIN void intel_sub_group_block_write##count(__write_only image2d_t, int2,           \
                                                           uint##count);                           \
    __WEFT_IF_READ_WRITE(                                                                          \
        __WEFT_BUILTIN uint##count intel_sub_group_block_read##count(__read_write image2d_t, int2);\
        __WEFT_BUILTIN void intel_sub_group_block_write##count(__read_write image2d_t, int2,       \
                                                               uint##count);)
__WEFT_BLOCKS()
__WEFT_BLOCKS(2)
__WEFT_BLOCKS(4)
__WEFT_BLOCKS(8)

#endif
