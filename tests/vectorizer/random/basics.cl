/* What every random kernel may call. With host_builtins.h, this is also C. */
#pragma once

#ifdef __OPENCL_VERSION__
#pragma OPENCL FP_CONTRACT OFF
#define VECTOR(type, ...) (type)(__VA_ARGS__)
#define SHIFT(count) (count)
#define LOCAL local
#endif


#define LOAD(type, index)                                                                          \
    ({                                                                                             \
        uint at = index;                                                                           \
        at < n * 4 / sizeof(type) ? ((global const type *)in)[at] : (type)7;                       \
    })

constant uint table[8] = {3, 1, 4, 1, 5, 9, 2, 6};

uint sum(uint4 v)
{
    return v.x + v.y * 3 + (v.z ^ v.w);
}

uint pick(uint x, uint *p, uint *q)
{
    return *(x & 1 ? p : q);
}

uint triple(global const uint *in, uint i)
{
    return i < 333 ? sum(vload3(i, in + 1).xyzx) : 1;
}
