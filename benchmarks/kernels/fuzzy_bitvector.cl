// Best approximate match of a 64-letter pattern in each read, by bit-parallel edit distance.
//: global 32768
//: out int 2*32768
//: in uchar 256*32768 0 4
//: in int 32768 100 257
//: in uchar 64 0 4
kernel void run(global int2 *hits, global const uchar *reads, global const int *length, constant uchar *pattern)
{
    const size_t r = get_global_id(0);
    ulong equal[4] = {0, 0, 0, 0};
    for (int i = 0; i < 64; i++) equal[pattern[i]] |= 1UL << i;
    ulong plus = ~0UL, minus = 0;
    int score = 64;
    int2 best = (int2)(64, -1);
    for (int j = 0; j < length[r]; j++) {
        ulong eq = equal[reads[r * 256 + j]];
        ulong xv = eq | minus, xh = (((eq & plus) + plus) ^ plus) | eq;
        ulong hp = minus | ~(xh | plus), hm = plus & xh;
        if (hp >> 63) score++;
        else if (hm >> 63) score--;
        hp <<= 1;
        hm <<= 1;
        plus = hm | ~(xv | hp);
        minus = hp & xv;
        if (score < best.x) best = (int2)(score, j);
    }
    hits[r] = best;
}
