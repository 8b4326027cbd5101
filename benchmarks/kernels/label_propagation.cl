// Community detection step: each vertex takes the most frequent label among its neighbours.
//: global 65536
//: local 64
//: out int 65536
//: in int 65536 0 40
//: in int 65536*24 0 65536
//: in int 65536 1 25
#define MAX_DEGREE 24
__kernel void run(__global int *new_label, __global const int *label, __global const int *adj,
                  __global const int *degree)
{
    int v = get_global_id(0);
    int seen[MAX_DEGREE], votes[MAX_DEGREE], distinct = 0;
    for (int e = 0; e < degree[v]; e++) {
        int l = label[adj[v * MAX_DEGREE + e]];
        int slot = 0;
        while (slot < distinct && seen[slot] != l) slot++;
        if (slot == distinct) {
            seen[distinct] = l;
            votes[distinct++] = 0;
        }
        votes[slot]++;
    }
    int best = label[v], best_votes = 0;
    for (int s = 0; s < distinct; s++)
        if (votes[s] > best_votes || (votes[s] == best_votes && seen[s] < best)) {
            best = seen[s];
            best_votes = votes[s];
        }
    new_label[v] = best;
}
