// A network's layer: products in a local tile, summed down its columns by a tree.
//: global 16 32768
//: local 16 16
//: out float 2048*16
//: in float 32768 0 1
//: in float 32768*17 -1 1
//: scratch 1024
//: value int 16
//: tolerance 1e-4
kernel void run(global float *partial, global const float *input, global const float *weights, local float *tile,
                int hidden)
{
    int x = get_local_id(0), y = get_local_id(1), block = get_group_id(1);
    tile[y * 16 + x] = weights[(hidden + 1) * (block * 16 + y) + x + 1] * input[block * 16 + y];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int span = 2; span <= 16; span *= 2) {
        if (y % span == 0)
            tile[y * 16 + x] += tile[(y + span / 2) * 16 + x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (x == 0)
        partial[block * hidden + y] = tile[y];
}
