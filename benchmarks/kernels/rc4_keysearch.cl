// RC4 key schedule and the first eight keystream bytes for a range of 40-bit keys.
//: global 16384
//: local 64
//: out ulong 16384
//: value ulong 73588229205
__kernel void run(__global ulong *streams, ulong first_key)
{
    uchar S[256], key[5];
    ulong k = first_key + get_global_id(0);
    for (int i = 0; i < 5; i++) key[i] = (uchar)(k >> (8 * i));
    for (int i = 0; i < 256; i++) S[i] = i;
    uchar j = 0;
    for (int i = 0; i < 256; i++) {
        uchar t = S[i];
        j += t + key[i % 5];
        S[i] = S[j];
        S[j] = t;
    }
    ulong stream = 0;
    j = 0;
    for (int i = 1; i <= 8; i++) {
        uchar t = S[i];
        j += t;
        S[i] = S[j];
        S[j] = t;
        stream = stream << 8 | S[(uchar)(S[i] + t)];
    }
    streams[get_global_id(0)] = stream;
}
