/* A rough model of a CPU, good enough to rank the ways of running one region. */
#pragma once

#include "kernel.h"

/* Cycles for each work-item. A tile of one lane stands for scalar code. */
double cost_of_tile(struct kernel *kernel, struct flow *flow, struct tile tile);
