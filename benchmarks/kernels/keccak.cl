// The Keccak-f[1600] permutation of a nonce, in compact table-driven loops; random round constants.
//: global 16384
//: local 64
//: out ulong 4*16384
//: in ulong 8 0 1e19
//: in ulong 24 0 1e19
__constant uint rho[24] = {1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 2, 14, 27, 41, 56, 8, 25, 43, 62, 18, 39, 61, 20, 44};
__constant uint pi[24] = {10, 7, 11, 17, 18, 3, 5, 16, 8, 21, 24, 4, 15, 23, 19, 13, 12, 2, 20, 14, 22, 9, 6, 1};

void permute(ulong a[25], __constant ulong *iota)
{
    for (int r = 0; r < 24; r++) {
        ulong c[5];
        for (int x = 0; x < 5; x++)
            c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        for (int x = 0; x < 5; x++) {
            ulong d = c[(x + 4) % 5] ^ rotate(c[(x + 1) % 5], 1UL);
            for (int y = 0; y < 25; y += 5)
                a[y + x] ^= d;
        }

        ulong carried = a[1];
        for (int t = 0; t < 24; t++) {
            ulong displaced = a[pi[t]];
            a[pi[t]] = rotate(carried, (ulong)rho[t]);
            carried = displaced;
        }

        for (int y = 0; y < 25; y += 5) {
            for (int x = 0; x < 5; x++)
                c[x] = a[y + x];
            for (int x = 0; x < 5; x++)
                a[y + x] = c[x] ^ (~c[(x + 1) % 5] & c[(x + 2) % 5]);
        }
        a[0] ^= iota[r];
    }
}

__kernel void run(__global ulong4 *hashes, __constant ulong *header, __constant ulong *iota)
{
    ulong a[25];
    for (int i = 0; i < 25; i++)
        a[i] = i < 8 ? header[i] : 0;
    a[8] = get_global_id(0);
    a[9] = 1;
    a[16] = 1UL << 63;
    permute(a, iota);
    hashes[get_global_id(0)] = (ulong4)(a[0], a[1], a[2], a[3]);
}
