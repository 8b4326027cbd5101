// Counts matches of a pattern in chunks of text, skipping ahead with a bad-character table.
//: global 16384
//: local 128
//: out uint 16384
//: out uint 1
//: in uchar 16385*512 97 105
//: in uchar 5 97 105
//: value uint 5
//: value uint 512
__kernel void run(__global uint *per_chunk, __global uint *total, __global const uchar *text,
                  __constant uchar *pattern, uint m, uint chunk)
{
    __local uchar skip[256];
    for (uint c = get_local_id(0); c < 256; c += get_local_size(0)) {
        uint s = m;
        for (uint k = 0; k + 1 < m; k++)
            if (pattern[k] == c) s = m - 1 - k;
        skip[c] = s;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint pos = get_global_id(0) * chunk, end = pos + chunk, found = 0;
    while (pos < end) {
        int k = m - 1;
        while (k >= 0 && text[pos + k] == pattern[k]) k--;
        if (k < 0) found++;
        pos += skip[text[pos + m - 1]];
    }
    per_chunk[get_global_id(0)] = found;
    if (found) atomic_add(total, found);
}
