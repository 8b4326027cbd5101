// One Floyd-Warshall pass in place, with conditional stores; row k and column k never change.
//: global 2048 2048
//: local 16 16
//: out uint 2048*2048 1 200
//: out uint 2048*2048
//: value uint 2048
//: value uint 77
__kernel void run(__global unsigned int *dist, __global unsigned int *via, const unsigned int n,
                  const unsigned int k)
{
    int j = get_global_id(0);
    int i = get_global_id(1);

    unsigned int direct = dist[i * n + j];
    unsigned int detour = dist[i * n + k] + dist[k * n + j];
    if (detour < direct) {
        dist[i * n + j] = detour;
        via[i * n + j] = k;
    }
}
