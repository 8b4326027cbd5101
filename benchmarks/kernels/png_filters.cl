// Applies each row's PNG prediction filter to an RGBA picture.
//: global 1920 1080
//: out uchar 4*1920*1080
//: in uchar 4*1920*1080 0 256
//: in uchar 1080 0 5
uchar paeth(uchar a, uchar b, uchar c)
{
    int p = a + b - c;
    uint pa = abs(p - a), pb = abs(p - b), pc = abs(p - c);
    if (pa <= pb && pa <= pc) return a;
    return pb <= pc ? b : c;
}

__kernel void run(__global uchar *residual, __global const uchar *raw, __global const uchar *filter)
{
    unsigned x = get_global_id(0), y = get_global_id(1), stride = 4 * get_global_size(0);
    for (unsigned ch = 0; ch < 4; ch++) {
        unsigned i = y * stride + 4 * x + ch;
        uchar left = x ? raw[i - 4] : 0, up = y ? raw[i - stride] : 0, guess;
        switch (filter[y]) {
        case 1: guess = left; break;
        case 2: guess = up; break;
        case 3: guess = hadd(left, up); break;
        case 4: guess = paeth(left, up, x && y ? raw[i - stride - 4] : 0); break;
        default: guess = 0;
        }
        residual[i] = raw[i] - guess;
    }
}
