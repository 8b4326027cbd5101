// Decodes independent blocks of 4-bit adaptive differential audio to 16-bit samples.
//: global 8192
//: local 64
//: out uchar 2*512*8192
//: in uchar 256*8192 0 256
//: value int 256
__constant short steps[32] = {7, 9, 12, 16, 21, 27, 35, 46, 60, 78, 101, 131, 171, 222, 288, 375,
    487, 633, 823, 1070, 1391, 1808, 2351, 3056, 3973, 5165, 6714, 8728, 11347, 14751, 19176, 24929};
__constant char adjust[8] = {-2, -2, -1, -1, 0, 1, 1, 2};
struct decoder { int predicted; int index; };

short decode_nibble(struct decoder *d, uchar code)
{
    int step = steps[d->index], diff = step >> 3;
    if (code & 4) diff += step;
    if (code & 2) diff += step >> 1;
    if (code & 1) diff += step >> 2;
    d->predicted = clamp((code & 8) ? d->predicted - diff : d->predicted + diff, -32768, 32767);
    d->index = clamp(d->index + adjust[code & 7], 0, 31);
    return (short)d->predicted;
}

__kernel void run(__global short *pcm, __global const uchar *packed, int block_bytes)
{
    __global const uchar *src = packed + get_global_id(0) * block_bytes;
    __global short *dst = pcm + get_global_id(0) * block_bytes * 2;
    struct decoder d = {0, 8};
    for (int n = block_bytes; n > 0; --n) {
        uchar byte = *src++;
        *dst++ = decode_nibble(&d, byte & 15);
        *dst++ = decode_nibble(&d, byte >> 4);
    }
}
