// Triangles through each listed edge, by intersecting rows of an adjacency bit matrix.
//: global 262144
//: out int 262144
//: in uint 2*64*4096 0 4294967296
//: in int 262144 0 4096
//: in int 262144 0 4096
//: value int 64
kernel void run(global int *triangles, global const ulong *adjacency, global const int *from,
                global const int *to, int words)
{
    int e = get_global_id(0);
    global const ulong *a = adjacency + from[e] * words;
    global const ulong *b = adjacency + to[e] * words;
    int total = 0;
    if (from[e] != to[e])
        for (int w = 0; w < words; w++)
            total += popcount(a[w] & b[w]);
    triangles[e] = total;
}
