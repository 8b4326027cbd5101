// A histogram of bytes straight into global memory, and the largest weight of each bin.
//: global 4194304
//: out uint 256
//: out uint 256
//: in uchar 4194304 0 256
//: in uint 4194304 0 1000000
kernel void run(global uint *counts, global uint *heaviest, global const uchar *symbols,
                global const uint *weights)
{
    size_t i = get_global_id(0);
    atomic_inc(&counts[symbols[i]]);
    atomic_max(&heaviest[symbols[i]], weights[i]);
}
