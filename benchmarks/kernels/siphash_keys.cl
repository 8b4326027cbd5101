// SipHash-2-4 of variable-length keys of up to 64 bytes.
//: global 262144
//: out ulong 262144
//: in uchar 64*262144 0 256
//: in uint 262144 4 65
//: value ulong 123456789012345
//: value ulong 987654321098765
#define ROL(x, n) (((x) << (n)) | ((x) >> (64 - (n))))
#define ROUND do { \
    a += b; b = ROL(b, 13); b ^= a; a = ROL(a, 32); \
    c += d; d = ROL(d, 16); d ^= c; \
    a += d; d = ROL(d, 21); d ^= a; \
    c += b; b = ROL(b, 17); b ^= c; c = ROL(c, 32); } while (0)

__kernel void run(__global ulong *hashes, __global const uchar *keys, __global const uint *lengths, ulong k0, ulong k1)
{
    const uint gid = get_global_id(0), len = lengths[gid];
    __global const uchar *p = keys + gid * 64;
    ulong a = k0 ^ 0x736f6d6570736575UL, b = k1 ^ 0x646f72616e646f6dUL;
    ulong c = k0 ^ 0x6c7967656e657261UL, d = k1 ^ 0x7465646279746573UL;
    for (uint n = len / 8; n; n--, p += 8) {
        ulong m = as_ulong(vload8(0, p));
        d ^= m; ROUND; ROUND; a ^= m;
    }
    ulong m = (ulong)len << 56;
    switch (len & 7) {
    case 7: m |= (ulong)p[6] << 48;
    case 6: m |= (ulong)p[5] << 40;
    case 5: m |= (ulong)p[4] << 32;
    case 4: m |= (ulong)p[3] << 24;
    case 3: m |= (ulong)p[2] << 16;
    case 2: m |= (ulong)p[1] << 8;
    case 1: m |= (ulong)p[0];
    }
    d ^= m; ROUND; ROUND; a ^= m;
    c ^= 0xff;
    ROUND; ROUND; ROUND; ROUND;
    hashes[gid] = a ^ b ^ c ^ d;
}
