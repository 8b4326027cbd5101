// One PageRank iteration that pulls along incoming edges, walking them with a pointer.
//: global 200000
//: tolerance 1e-4
//: out float 200000
//: ramp int 200000 24
//: in int 200000 0 25
//: in int 24*200000 0 200000
//: in float 200000 0 1e-5
//: in int 200000 1 25
//: value float 0.85
kernel void run(global float *new_rank, global const int *offset, global const int *in_degree,
                global const int *sources, global const float *rank, global const int *out_degree,
                float damping)
{
    const size_t page = get_global_id(0);
    global const int *edge = sources + offset[page];
    global const int *const end = edge + in_degree[page];

    float sum = 0.0f;
    while (edge != end) {
        const int from = *edge++;
        sum += rank[from] / out_degree[from];
    }
    new_rank[page] = (1.0f - damping) / get_global_size(0) + damping * sum;
}
