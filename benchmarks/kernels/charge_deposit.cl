// Cloud-in-cell deposit of particle charge on a periodic grid, in fixed point with local atomics.
//: global 64*256
//: local 256
//: out int 64*64
//: in float 2*524288 0 64
//: in int 524288 -100 101
//: value uint 524288
#define N 64
kernel void run(global int *grid, global const float2 *pos, global const int *charge, uint count)
{
    local int tile[N][N];
    for (uint c = get_local_id(0); c < N * N; c += get_local_size(0)) tile[c / N][c % N] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (size_t p = get_global_id(0); p < count; p += get_global_size(0)) {
        int2 fixed = convert_int2_rtn(pos[p] * 64.0f);
        int2 lo = (fixed >> 6) & (N - 1), hi = (lo + 1) & (N - 1), f = fixed & 63;
        int q = charge[p];
        atomic_add(&tile[lo.y][lo.x], q * (64 - f.x) * (64 - f.y));
        atomic_add(&tile[lo.y][hi.x], q * f.x * (64 - f.y));
        atomic_add(&tile[hi.y][lo.x], q * (64 - f.x) * f.y);
        atomic_add(&tile[hi.y][hi.x], q * f.x * f.y);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint c = get_local_id(0); c < N * N; c += get_local_size(0))
        if (tile[c / N][c % N]) atomic_add(grid + c, tile[c / N][c % N]);
}
