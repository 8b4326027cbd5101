/* What instructions take on a family of CPUs. scripts/costs.py writes the numbers. */
#pragma once

struct cost {
    double cycles;  /* from one to the next, if they are independent */
    double latency; /* if they are not */
};

/* On elements of 32 bits: one of them, or a whole register. */
struct arithmetic_costs {
    struct cost integer, multiply, real, real_divide, root, load, store;
};

struct costs {
    struct arithmetic_costs scalar, vector;
    struct cost divide; /* of one integer */
    /* The rest are for a whole register. */
    struct cost long_multiply, shuffle, masked_load, masked_store;
    struct cost gather, scatter;         /* by the CPU's instructions, where the target uses them */
    struct cost lane_loads, lane_stores; /* the same, spelled out for each lane */
};

extern const struct costs amd_avx2_costs, amd_avx512_costs, intel_avx2_costs, intel_avx512_costs,
    neon_costs, sve256_costs, sve512_costs;
