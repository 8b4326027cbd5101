// Scores rows of binned features with a forest of decision trees of uneven depth.
//: global 32768
//: out int 32768
//: in uchar 32*32768 0 256
//: in uchar 4*256*48 0 256
//: value int 48
typedef struct { uchar feature, threshold, flags; char leaf_value; } Node;

__kernel void run(__global int *scores, __global const uchar *rows, __global const Node *forest, int trees)
{
    __global const uchar *row = &rows[32 * get_global_id(0)];
    int score = 0;
    for (int t = 0; t < trees; t++) {
        __global const Node *tree = &forest[256 * t];
        int n = 1;
        do {
            Node node = tree[n];
            uchar bin = row[node.feature % 32];
            bool right = bin == 255 ? (node.flags & 1) : bin > node.threshold;
            n = 2 * n + right;
        } while (n < 128 && tree[n].flags >= 32);
        score += tree[n].leaf_value;
    }
    scores[get_global_id(0)] = score;
}
