/* The functions that the compiler itself implements. The library is built on these, on Clang's
 * __builtin_* and atomic builtins, and on the imports from libm. */
#pragma once

#include "weft/combiner.h"
#include "weft/image.h"
#include "weft/service.h"

#define PRIMITIVE __attribute__((const))

/* Constants, folded before any optimization. */
PRIMITIVE int __weft_relaxed_math(void);
PRIMITIVE int __weft_may_yield(void);
PRIMITIVE int __weft_has_fma(void);
PRIMITIVE int __weft_has_root_estimate(void);

/* 1 / sqrt(x), to 11 bits or more. A subnormal x may count as zero. */
PRIMITIVE float __weft_root_estimate(float x);

/* The range. `dimension` is a literal 0, 1 or 2. */
PRIMITIVE uint __weft_dimensions(void);
PRIMITIVE ulong __weft_global_id(uint dimension);
PRIMITIVE ulong __weft_global_offset(uint dimension);
PRIMITIVE ulong __weft_global_size(uint dimension);
PRIMITIVE ulong __weft_group_id(uint dimension);
PRIMITIVE ulong __weft_group_count(uint dimension);
PRIMITIVE uint __weft_local_id(uint dimension);
PRIMITIVE uint __weft_local_size(uint dimension);
PRIMITIVE uint __weft_enqueued_local_size(uint dimension);

/* Every work-item of the group arrives before any leaves. A group runs on one thread, so its memory
 * needs no fence. */
void __weft_barrier(void);

/* 64 aligned bytes of local memory for the work-group collectives. A kernel that calls this runs
 * the atomic operations of one instruction in the order of the linear local id. */
PRIMITIVE local void *__weft_group_scratch(void);

/* Where a generic pointer, cast to an integer, points. */
PRIMITIVE int __weft_is_local(ulong address);
PRIMITIVE int __weft_is_private(ulong address);

/* Asks the driver for an enum weft_service, one work-item at a time. */
ulong __weft_serve(uint service, ulong, ulong, ulong, ulong);

/* What an image or a sampler stands for. Overloads for any image type may be declared. */
#define DECLARE_IMAGE_PRIMITIVE(type)                                                              \
    PRIMITIVE __attribute__((overloadable)) const global struct weft_image *__weft_image(type image)
PRIMITIVE uint __weft_sampler(sampler_t sampler);

/* Sub-groups are runs of __weft_sub_group_size() linear local ids. Only the work-items that reach a
 * call together take part in it. */
PRIMITIVE uint __weft_sub_group_size(void);
/* A ballot has one bit for each work-item that takes part and passes a non-zero value. */
ulong __weft_sub_group_ballot(int predicate);

/* Declares a scalar type's shuffle, reduction and scan. `combiner` is a literal, and `identity` is
 * its neutral value. A shuffle takes `lane` modulo the size. A reduction covers aligned clusters of
 * a power of two of lanes, a constant no larger than the size. A scan is exclusive. */
#define DECLARE_SUB_GROUP_PRIMITIVES(type)                                                         \
    __attribute__((overloadable)) type __weft_sub_group_shuffle(type value, uint lane);            \
    __attribute__((overloadable)) type __weft_sub_group_reduce(type value, type identity,          \
                                                               int combiner, uint cluster);        \
    __attribute__((overloadable)) type __weft_sub_group_scan(type value, type identity,            \
                                                             int combiner)
