typedef struct { float gain; int shift; } settings;
constant int primes[] = {2, 3, 5, 7};

int scaled(int value, settings how)
{
    int product = value * how.gain;
    return product + how.shift; // in the helper
}

kernel void reverse(global int *values, settings how)
{
    local int tile[16];
    int place = get_local_id(0);
    int2 pair = (int2)(place, primes[place % 4]);
    int history[3] = {0, 0, 0};
    tile[place] = values[get_global_id(0)];
    for (int round = 0; round < 3; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        history[round] = tile[15 - place] + round; // after the barrier
    }
    int result = scaled(history[2], how) + pair.y;
    values[get_global_id(0)] = result; // the store
}
