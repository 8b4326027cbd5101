// Decodes Rice-coded residuals from independent bit streams and sums them into samples.
//: global 16384
//: local 128
//: out int 16384*192
//: in uint 16384*130 0 4294967296
//: in uchar 16384 1 9
//: value int 192
#define STREAM_WORDS 130
typedef struct { global const uint *next; ulong window; int available; } BitReader;

static inline void refill(BitReader *r)
{
    if (r->available < 32) {
        r->window |= (ulong)*r->next++ << (32 - r->available);
        r->available += 32;
    }
}

static inline uint take(BitReader *r, int n)
{
    uint bits = r->window >> (64 - n);
    r->window <<= n;
    r->available -= n;
    return bits;
}

kernel void run(global int *samples, global const uint *streams, global const uchar *parameter, int count)
{
    int id = get_global_id(0), k = parameter[id], level = 0;
    BitReader r = {streams + id * STREAM_WORDS, 0, 0};
    for (int i = 0; i < count; i++) {
        refill(&r);
        int zeros = min((int)clz(r.window), 11);
        take(&r, zeros + 1);
        uint folded = (uint)zeros << k | take(&r, k);
        level += (int)(folded >> 1) ^ -(int)(folded & 1);
        samples[i * get_global_size(0) + id] = level;
    }
}
