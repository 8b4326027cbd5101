/* Kernels that a careless vectorizer gets wrong. They are OpenCL C for Weft and, with
 * host_language.h, C for the host. traps.c has their ranges.
 *
 * `out` and `in` are n = 1024 random words, with no memory on either side. `far` is NULL, or more
 * than 2 GiB with random words at its start and at FAR_WORD. */
#define FAR_WORD (1 << 29)

#define TRAP(name)                                                                                 \
    kernel void name(global uint *out, global const uint *in, global uint *far, int n)

#ifdef __OPENCL_VERSION__
/* Stands for a value that may be anything, and that the host must not compute. */
#define UNSPECIFIED(value) (value)
#define SUB_GROUPS_OF_8 __attribute__((intel_reqd_sub_group_size(8)))
#define IN_LOCAL_MEMORY local
#define CONSTANT constant
#endif

#include "addresses.cl"
#include "atomics.cl"
#include "barriers.cl"
#include "idioms.cl"
#include "loops.cl"
#include "masks.cl"
#include "private.cl"
