// AES-128 rounds by four lookup tables, which each group copies to local memory; random tables.
//: global 131072
//: local 256
//: out uint 4*131072
//: in uint 4*131072 0 4294967295
//: in uint 1024 0 4294967295
//: in uchar 256 0 256
//: in uint 44 0 4294967295
#define B0(x) ((x) & 0xff)
#define B1(x) (((x) >> 8) & 0xff)
#define B2(x) (((x) >> 16) & 0xff)
#define B3(x) ((x) >> 24)
#define MIX(a, b, c, d) (T0[B0(a)] ^ T1[B1(b)] ^ T2[B2(c)] ^ T3[B3(d)])
#define SUB(a, b, c, d) (sbox[B0(a)] | sbox[B1(b)] << 8 | sbox[B2(c)] << 16 | (uint)sbox[B3(d)] << 24)

__kernel __attribute__((reqd_work_group_size(256, 1, 1)))
void run(__global uint4 *cipher, __global const uint4 *plain, __global const uint *tables,
         __constant uchar *sbox, __constant uint4 *round_keys)
{
    __local uint T0[256], T1[256], T2[256], T3[256];
    const size_t lid = get_local_id(0);
    T0[lid] = tables[lid];
    T1[lid] = tables[lid + 256];
    T2[lid] = tables[lid + 512];
    T3[lid] = tables[lid + 768];
    barrier(CLK_LOCAL_MEM_FENCE);

    uint4 s = plain[get_global_id(0)] ^ round_keys[0];
    for (int r = 1; r < 10; r++)
        s = round_keys[r] ^ (uint4)(MIX(s.x, s.y, s.z, s.w), MIX(s.y, s.z, s.w, s.x),
                                    MIX(s.z, s.w, s.x, s.y), MIX(s.w, s.x, s.y, s.z));
    cipher[get_global_id(0)] = round_keys[10] ^ (uint4)(SUB(s.x, s.y, s.z, s.w), SUB(s.y, s.z, s.w, s.x),
                                                        SUB(s.z, s.w, s.x, s.y), SUB(s.w, s.x, s.y, s.z));
}
