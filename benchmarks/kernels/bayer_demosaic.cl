// Bilinear demosaic of a 12-bit Bayer mosaic with white balance, through a tile in local memory.
//: global 1920 1088
//: local 16 16
//: out uchar 4*1920*1088
//: in uchar 2*1920*1088 0 256
//: value int 1920
//: value int 1088
#define TILE 16
#define P(dx, dy) tile[ly + 1 + (dy)][lx + 1 + (dx)]
__kernel void run(__global uchar4 *rgba, __global const ushort *mosaic, int width, int height)
{
    __local ushort tile[TILE + 2][TILE + 2];
    const int lx = get_local_id(0), ly = get_local_id(1);
    const int x0 = get_group_id(0) * TILE, y0 = get_group_id(1) * TILE;
    for (int i = mad24(ly, TILE, lx); i < (TILE + 2) * (TILE + 2); i += TILE * TILE) {
        int tx = i % (TILE + 2), ty = i / (TILE + 2);
        int sx = abs(x0 + tx - 1), sy = abs(y0 + ty - 1);
        if (sx >= width) sx = width - 2;
        if (sy >= height) sy = height - 2;
        tile[ty][tx] = mosaic[mad24(sy, width, sx)] & 0xfff;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int across = (P(-1, 0) + P(1, 0)) / 2, along = (P(0, -1) + P(0, 1)) / 2;
    const int corners = (P(-1, -1) + P(1, -1) + P(-1, 1) + P(1, 1)) / 4;
    int3 c;
    if (ly % 2 == 0)
        c = lx % 2 == 0 ? (int3)(P(0, 0), (across + along) / 2, corners) : (int3)(across, P(0, 0), along);
    else
        c = lx % 2 == 0 ? (int3)(along, P(0, 0), across) : (int3)(corners, (across + along) / 2, P(0, 0));
    c = (c * (int3)(410, 256, 350)) >> 12;
    rgba[mad24(y0 + ly, width, x0 + lx)] = (uchar4)(convert_uchar3_sat(c), (uchar)255);
}
