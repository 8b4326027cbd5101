/* Cuts a set of threads into parts. A partition is an array with the part's number, or a negative
 * one, for each member of the set in ascending order. */
#pragma once

#include "topology/thread_set.h"
#include "topology/topology.h"

/* Makes a part of the threads of each domain. Returns how many; 0 if some thread's is unknown. */
unsigned partition_by_domain(const struct thread_set *threads, const struct placement *placement,
                             enum domain domain, int *part_of);

/* Makes `count` parts, for which there must be enough threads. A core is cut only if there are too
 * few cores. */
void partition_evenly(const struct thread_set *threads, const struct placement *placement,
                      unsigned count, int *part_of);

struct thread_set partition_part(const struct thread_set *threads, const int *part_of, int part);
