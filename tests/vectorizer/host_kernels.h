/* Random kernels, compiled as C with no optimization. They share no pass with Weft's code. */
#pragma once

#include "generator.h"

/* Compiles those of the seeds that are also C. Returns a handle for dlclose. */
void *host_kernels_build(const uint64_t *seeds, size_t count);
void host_kernels_run(void *library, uint64_t seed, const struct random_kernel *kernel,
                      uint32_t *out, const uint32_t *in);
