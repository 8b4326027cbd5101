#include "kernel.h"
void prepare_regions(struct kernel *kernel)
{
    kernel->has_open_loops = true;
}
void plan_regions(struct kernel *kernel)
{
    (void)kernel;
}
void widen_regions(struct kernel *kernel)
{
    (void)kernel;
}
