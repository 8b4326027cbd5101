// Unfolds an image's 3 x 3 patches into columns, with indices decoded from one number.
//: global 65536
//: local 256
//: out float 32*9*96*96
//: in float 32*96*96 -1 1
//: value int 294912
//: value int 96
//: value int 3
kernel void run(global float *columns, global const float *image, int count, int side, int window)
{
    for (int index = get_global_id(0); index < count; index += get_global_size(0)) {
        int x = index % side, y = index / side % side, channel = index / side / side;
        global float *to = columns + (channel * window * window * side + y) * side + x;
        for (int i = 0; i < window; i++)
            for (int j = 0; j < window; j++, to += side * side) {
                int row = y - 1 + i, column = x - 1 + j;
                *to = row >= 0 && column >= 0 && row < side && column < side
                          ? image[(channel * side + row) * side + column]
                          : 0;
            }
    }
}
