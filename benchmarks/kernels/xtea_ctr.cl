// XTEA in counter mode, four blocks per item in vector registers.
//: global 131072
//: local 256
//: out uint 8*131072 0 4294967296
//: in uint 4 0 4294967296
//: value uint 305419896
//: value uint 32
__kernel __attribute__((vec_type_hint(uint4)))
void run(__global uint8 *data, __constant uint *key, const uint nonce, const uint cycles)
{
    const uint gid = get_global_id(0);
    uint4 l = (uint4)(nonce), r = 4 * gid + (uint4)(0, 1, 2, 3);
    uint sum = 0;
    for (uint i = 0; i < cycles; i++) {
        l += (((r << 4) ^ (r >> 5)) + r) ^ (sum + key[sum & 3]);
        sum += 0x9E3779B9;
        r += (((l << 4) ^ (l >> 5)) + l) ^ (sum + key[(sum >> 11) & 3]);
    }
    uint8 pad;
    pad.even = l;
    pad.odd = r;
    data[gid] ^= pad;
}
