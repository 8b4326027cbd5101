// One checkerboard Metropolis half-sweep of a 2D Ising lattice with a counter-based generator.
//: global 1024 2048
//: local 32 8
//: out uchar 1024*2048 0 2
//: in uchar 1024*2048 0 2
//: value uint 20231
//: value int 1024
//: value int 2048
__constant uint thresholds[3] = {0xffffffffu, 738919000u, 127125000u};

static uint counter_random(uint a, uint b, uint key)
{
    for (int r = 0; r < 10; ++r) {
        uint hi = mul_hi(0xD256D193u, a), lo = 0xD256D193u * a;
        a = hi ^ key ^ b;
        b = lo;
        key += 0x9E3779B9u;
    }
    return a;
}

__kernel void run(__global char *black, __global const char *white, uint seed, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1);
    int up = (y + h - 1) % h, down = (y + 1) % h;
    int side = (y & 1) ? (x + 1) % w : (x + w - 1) % w;
    int sum = 2 * (white[up * w + x] + white[down * w + x] + white[y * w + x] + white[y * w + side]) - 4;
    char s = black[y * w + x];
    int cost = (2 * s - 1) * sum;
    if (cost <= 0 || counter_random(x, y, seed) < thresholds[cost / 2])
        black[y * w + x] = 1 - s;
}
