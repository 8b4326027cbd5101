/* Thousands of stores in one block: see long_blocks.ll. */
#define TEN(x) x x x x x x x x x x

kernel void long_kernel(global uint *out, uint x)
{
    TEN(TEN(TEN(*out++ = x++; *out++ = x *= 3;)))
}
