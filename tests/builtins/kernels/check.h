/* What the self-checking kernels share. T is the type under test. The groups lie side by side in
 * dimension 1. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#ifdef REQUIRED_LANES
#define ATTRIBUTES __attribute__((intel_reqd_sub_group_size(REQUIRED_LANES)))
#else
#define ATTRIBUTES
#endif

/* `scratch` is SCRATCH_BYTES of zeros that end at an inaccessible page. */
#define TEST(name) ATTRIBUTES kernel void name(global int *failed_line, global T *scratch)
#define CHECK(condition) ((condition) ? 0 : (*failed_line = __LINE__))

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define V(width) JOIN(T, width)

#define ME ((uint)(get_local_id(1) * get_local_size(0) + get_local_id(0)))
#define ITEMS ((uint)(get_local_size(0) * get_local_size(1)))
#define GROUP ((uint)get_group_id(1))
#define MOST_ITEMS 128

/* A whole number from -6 to 6, before it wraps in an unsigned type. Sums of these are exact. */
#define VALUE(item) ((T)((int)(((item) + 31 * GROUP) * 2654435761U >> 9) % 13 - 6))
