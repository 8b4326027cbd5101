/* Finds the loops in which a work-item may wait for another: those whose end depends on an atomic
 * or volatile read in them. In vector code, the other could be a lane that waits for the loop to
 * end. */
#pragma once

#include "kernels/compiler/backend/analysis/flow.h"

/* The reads that can see what another work-item does meanwhile. */
struct list synchronizing_reads(struct kernel *kernel, LLVMValueRef function);
/* A list of struct loop. */
struct list spin_loops(struct kernel *kernel, const struct flow *flow);
/* Those of them whose ends depend on some of these reads. */
struct list loops_ended_by(struct kernel *kernel, const struct flow *flow, struct list reads);
