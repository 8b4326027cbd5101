// SHA-1 of short passwords of varying length, packed byte by byte into a ring of 16 words.
//: global 65536
//: local 64
//: out uint 5*65536
//: in uchar 32*65536 32 127
//: in uint 65536 4 33
typedef struct { uchar text[32]; } password_t;
typedef struct { uint h[5]; } digest_t;

__kernel void run(__global digest_t *digests, __global const password_t *passwords,
                  __global const uint *lengths)
{
    const uint gid = get_global_id(0);
    const uint len = lengths[gid];

    uint W[16] = {0};
    for (uint i = 0; i < len; i++)
        W[i >> 2] |= (uint)passwords[gid].text[i] << (24 - 8 * (i & 3));
    W[len >> 2] |= 0x80u << (24 - 8 * (len & 3));
    W[15] = len * 8;

    uint A = 0x67452301, B = 0xEFCDAB89, C = 0x98BADCFE, D = 0x10325476, E = 0xC3D2E1F0;
#pragma unroll
    for (uint t = 0; t < 80; t++) {
        if (t >= 16)
            W[t & 15] = rotate(W[(t - 3) & 15] ^ W[(t - 8) & 15] ^ W[(t - 14) & 15] ^ W[t & 15], 1u);
        uint f;
        if (t < 20)      f = ((B & C) | (~B & D)) + 0x5A827999;
        else if (t < 40) f = (B ^ C ^ D) + 0x6ED9EBA1;
        else if (t < 60) f = ((B & C) | (B & D) | (C & D)) + 0x8F1BBCDC;
        else             f = (B ^ C ^ D) + 0xCA62C1D6;
        uint next = rotate(A, 5u) + f + E + W[t & 15];
        E = D; D = C; C = rotate(B, 30u); B = A; A = next;
    }

    digests[gid].h[0] = A + 0x67452301;
    digests[gid].h[1] = B + 0xEFCDAB89;
    digests[gid].h[2] = C + 0x98BADCFE;
    digests[gid].h[3] = D + 0x10325476;
    digests[gid].h[4] = E + 0xC3D2E1F0;
}
