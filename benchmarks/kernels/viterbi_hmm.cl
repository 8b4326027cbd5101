// Most likely state path of an 8-state hidden Markov model for many sequences, with traceback.
//: global 8192
//: out uchar 8192*96
//: in uchar 8192*96 0 16
//: in int 64 1 200
//: in int 8*16 1 200
#define STATES 8
#define STEPS 96
kernel void run(global uchar *path, global const uchar *obs, constant int *transition, constant int *emission)
{
    const uint seq = get_global_id(0);
    int cost[STATES] = {0}, next[STATES];
    uchar back[STEPS][STATES];
    for (uint t = 0; t < STEPS; ++t) {
        const uchar o = obs[seq * STEPS + t];
        for (uint s = 0; s < STATES; ++s) {
            int low = INT_MAX;
            uchar arg = 0;
            for (uint p = 0; p < STATES; ++p) {
                int c = cost[p] + transition[p * STATES + s];
                if (c < low) { low = c; arg = p; }
            }
            next[s] = low + emission[s * 16 + o];
            back[t][s] = arg;
        }
        for (uint s = 0; s < STATES; ++s) cost[s] = next[s];
    }
    uchar state = 0;
    for (uint s = 1; s < STATES; ++s)
        if (cost[s] < cost[state]) state = s;
    for (int t = STEPS - 1; t >= 0; --t) {
        path[seq * STEPS + t] = state;
        state = back[t][state];
    }
}
