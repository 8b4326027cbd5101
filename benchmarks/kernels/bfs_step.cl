// A bottom-up breadth-first step: each unvisited vertex stops at its first parent in the frontier.
//: global 524288
//: local 256
//: out int 524288 -3 1
//: ramp uint 524288 12
//: in uint 524288 1 13
//: in uint 12*524288 0 524288
//: in uchar 524288 0 12
//: value uint 524288
//: value uint 3
typedef uint vertex_t;

__kernel void run(__global int *parent, __global const uint *firstEdge, __global const uint *degree,
                  __global const vertex_t *edges, __global const uchar *level, uint numVertices,
                  uint frontierLevel)
{
    vertex_t v = get_global_id(0);
    if (v < numVertices && parent[v] < 0) {
        for (uint e = firstEdge[v]; e < firstEdge[v] + degree[v]; ++e) {
            vertex_t u = edges[e];
            if (level[u] == frontierLevel) {
                parent[v] = u;
                break;
            }
        }
    }
}
