// Base64 encoding, three bytes in and four characters out per item.
//: global 4194304
//: out uchar 4*4194304
//: in uchar 3*4194304 0 256
__constant char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

__kernel void run(__global char4 *text, __global const uchar *data)
{
    size_t i = get_global_id(0);
    uchar3 b = vload3(i, data);
    char4 c;
    c.x = alphabet[b.x >> 2];
    c.y = alphabet[((b.x & 3) << 4) | (b.y >> 4)];
    c.z = alphabet[((b.y & 15) << 2) | (b.z >> 6)];
    c.w = alphabet[b.z & 63];
    text[i] = c;
}
