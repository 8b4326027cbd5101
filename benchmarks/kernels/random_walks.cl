// Random walks on a graph until each stops by chance or at a dead end, counting where they finish.
//: global 131072
//: out uint 32768
//: out uint 131072
//: in uint 16*32768 0 32768
//: in uchar 32768 0 17
//: value uint 32768
uint next_random(ulong *state)
{
    *state = *state * 6364136223846793005UL + 1013904223UL;
    uint x = (uint)(((*state >> 18) ^ *state) >> 27);
    return rotate(x, (uint)(*state >> 59));
}

__kernel void run(__global uint *visits, __global uint *walk_length, __global const uint *targets,
                  __global const uchar *degree, uint vertices)
{
    uint walker = get_global_id(0), at = walker % vertices, hops = 0;
    ulong state = upsample(walker, ~walker) * 0x9E3779B97F4A7C15UL;
    while (hops < 100) {
        uint d = degree[at];
        if (d == 0 || next_random(&state) < 0x08000000u) break;
        at = targets[at * 16 + next_random(&state) % d];
        hops++;
    }
    atomic_inc(&visits[at]);
    walk_length[walker] = hops;
}
