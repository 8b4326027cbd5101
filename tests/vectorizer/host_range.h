/* Runs an ND-range of a kernel that was compiled as C, one work-item at a time. It shares no code
 * with Weft, and so gives the results that Weft's are checked against. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void host_kernel(uint32_t *out, const uint32_t *in, uint32_t *far, int n);

/* A size of 0 stands for 1. The last group in a dimension may be smaller than the others. */
struct range {
    size_t global_size[3], local_size[3], offset[3];
};

struct host_call {
    host_kernel *function;
    uint32_t *out;
    const uint32_t *in;
    uint32_t *far;
    int n;
};

struct host_item {
    size_t global_id[3], global_size[3], offset[3], group_id[3], local_id[3], local_size[3];
    size_t linear_id, group_items;
};

/* The work-item that is running. */
extern const struct host_item *host_item;

void host_run(struct host_call call, const struct range *range);
/* Returns once each work-item of the group has called it or has finished. */
void host_barrier(void);
