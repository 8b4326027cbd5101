// Full motion search: each work-item finds the least sum of absolute differences of a 16x16 block.
//: global 40 24
//: out int 3*40*24
//: in uchar 656*400 0 256
//: in uchar 656*400 0 256
//: value int 656
//: value int 6
#define MB_SIZE 16
#define PAD 8

static int sad_16x16(const __global uchar *cur, const __global uchar *ref, int stride)
{
    int sad = 0;
    for (int y = 0; y < MB_SIZE; y++) {
        for (int x = 0; x < MB_SIZE; x++)
            sad += abs_diff(cur[x], ref[x]);
        cur += stride;
        ref += stride;
    }
    return sad;
}

__kernel void run(__global int *vectors, const __global uchar *cur, const __global uchar *ref,
                  int stride, int range)
{
    const int mb_x = get_global_id(0), mb_y = get_global_id(1);
    const int origin = (mb_y * MB_SIZE + PAD) * stride + mb_x * MB_SIZE + PAD;
    int3 best = (int3)(0, 0, INT_MAX);

    for (int dy = -range; dy <= range; dy++)
        for (int dx = -range; dx <= range; dx++) {
            int cost = sad_16x16(cur + origin, ref + origin + dy * stride + dx, stride);
            if (cost < best.z)
                best = (int3)(dx, dy, cost);
        }
    vstore3(best, mb_y * get_global_size(0) + mb_x, vectors);
}
