// A 3x3 median of bytes: a private window, half sorted by swaps, with clamped borders.
//: global 1280 720
//: local 32 8
//: out uchar 1280*720
//: in uchar 1280*720 0 256
void swap(uchar *a, uchar *b)
{
    uchar t = *a;
    *a = *b;
    *b = t;
}

kernel void run(global uchar *out, global const uchar *in)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    const int2 size = (int2)(get_global_size(0), get_global_size(1));

    uchar window[9];
    int n = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) {
            int2 q = clamp(p + (int2)(dx, dy), (int2)(0), size - 1);
            window[n++] = in[q.y * size.x + q.x];
        }

    for (int i = 0; i < 5; ++i)
        for (int j = i + 1; j < 9; ++j)
            if (window[j] < window[i])
                swap(&window[i], &window[j]);

    out[p.y * size.x + p.x] = window[4];
}
