// The two nearest of 256-bit descriptors, by Hamming distance.
//: global 4096
//: local 64
//: out int 4096*2
//: in uint 4096*8 0 4000000000
//: in uint 512*8 0 4000000000
//: value int 512
kernel void run(global int2 *matches, global const uint *queries, global const uint *known, int count)
{
    int query = get_global_id(0), best = INT_MAX, second = INT_MAX, which = -1;
    for (int i = 0; i < count; i++) {
        int distance = 0;
        for (int word = 0; word < 8; word++)
            distance += popcount(queries[query * 8 + word] ^ known[i * 8 + word]);
        if (distance < best) {
            second = best;
            best = distance;
            which = i;
        } else if (distance < second) {
            second = distance;
        }
    }
    matches[query] = (int2)(which, second - best);
}
