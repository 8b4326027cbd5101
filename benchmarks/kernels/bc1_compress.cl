// Compresses 4x4 RGBA blocks to two 565 endpoints and sixteen 2-bit selectors.
//: global 480 270
//: out uint 2*480*270
//: in uchar 4*1920*1080 0 256
//: value int 1920
inline uint pack565(int4 c) { return (c.x >> 3) << 11 | (c.y >> 2) << 5 | c.z >> 3; }
inline int error(int4 a, int4 b) { int4 d = a - b; d *= d; return 2 * d.x + 4 * d.y + d.z; }

kernel void run(global uint2 *blocks, global const uchar4 *pixels, int pitch)
{
    int bx = get_global_id(0), by = get_global_id(1);
    uchar4 texel[16], lo = (uchar4)(255), hi = (uchar4)(0);
    for (int i = 0; i < 16; i++) {
        texel[i] = pixels[(by * 4 + i / 4) * pitch + bx * 4 + i % 4];
        lo = min(lo, texel[i]);
        hi = max(hi, texel[i]);
    }
    uchar4 inset = (hi - lo) >> (uchar4)(4);
    int4 palette[4];
    palette[0] = convert_int4(sub_sat(hi, inset));
    palette[1] = convert_int4(add_sat(lo, inset));
    palette[2] = (2 * palette[0] + palette[1]) / 3;
    palette[3] = (palette[0] + 2 * palette[1]) / 3;
    uint selectors = 0;
    for (int i = 0; i < 16; i++) {
        int best = INT_MAX;
        uint pick = 0;
        for (uint p = 0; p < 4; p++) {
            int e = error(convert_int4(texel[i]), palette[p]);
            if (e < best) { best = e; pick = p; }
        }
        selectors |= pick << (2 * i);
    }
    blocks[by * get_global_size(0) + bx] = (uint2)(pack565(palette[0]) | pack565(palette[1]) << 16, selectors);
}
