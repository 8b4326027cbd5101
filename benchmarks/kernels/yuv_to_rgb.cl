// NV12 video to RGBA in fixed point: half-resolution chroma and a saturating uchar4 store.
// bytes: 5.5*2560*1440
//: global 2560 1440
//: out uchar 4*2560*1440
//: in uchar 2560*1440 16 236
//: in uchar 2560*720 16 241
//: value int 2560
//: value int 1440
__kernel void run(__global uchar4 *rgba, __global const uchar *luma, __global const uchar *chroma,
                  int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    int uv = mad24(y / 2, width, x & ~1);
    int c = 298 * (luma[mad24(y, width, x)] - 16) + 128;
    int d = chroma[uv] - 128;
    int e = chroma[uv + 1] - 128;

    int4 pixel = (int4)(c + 409 * e, c - 100 * d - 208 * e, c + 516 * d, 255 << 8) >> 8;
    rgba[mad24(y, width, x)] = convert_uchar4_sat(pixel);
}
