/* A rough model of a CPU, good enough to rank the ways of running one region. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

struct estimate {
    double cycles;         /* for each work-item */
    double instructions;   /* of code */
    bool bails_out;        /* on tiles where a guard fails */
    bool is_irregular;     /* its time depends on its data, through divergence or gathers */
    bool is_latency_bound; /* a loop waits for the chain that it carries */
};

/* A tile of one lane stands for scalar code. */
struct estimate estimate_tile(struct kernel *kernel, const struct flow *flow, struct tile tile,
                              bool speculates);
