// Smith-Waterman scores with affine gaps: one read a work-item, its rows in private arrays.
//: global 2048
//: local 32
//: options -DMAX_QUERY=64
//: out int 2048
//: in uchar 64 0 4
//: in uchar 100*2048 0 4
//: in int 2048 70 101
//: value int 60
//: value int 100
#define MATCH 2
#define MISMATCH (-3)
#define GAP_OPEN 5
#define GAP_EXTEND 2

__kernel void run(__global int *scores, __global const char *query, __global const char *reads,
                  __global const int *read_len, int query_len, int max_read_len)
{
    int tid = get_group_id(0) * get_local_size(0) + get_local_id(0);
    __global const char *read = &reads[tid * max_read_len];

    short H[MAX_QUERY + 1], E[MAX_QUERY + 1];
    for (int j = 0; j <= query_len; j++)
        H[j] = E[j] = 0;

    int best = 0;
    for (int i = 0; i < read_len[tid]; i++) {
        char base = read[i];
        int diag = 0, f = 0;
        for (int j = 1; j <= query_len; j++) {
            int e = max(E[j] - GAP_EXTEND, H[j] - GAP_OPEN);
            f = max(f - GAP_EXTEND, H[j - 1] - GAP_OPEN);
            int h = diag + (base == query[j - 1] ? MATCH : MISMATCH);
            h = max(max(h, 0), max(e, f));
            diag = H[j];
            H[j] = h;
            E[j] = e;
            if (h > best) best = h;
        }
    }
    scores[tid] = best;
}
