/* Ways to cut a set of threads into parts. Each looks at nothing but its arguments. Threads are
 * numbered in topology order, so neighbours in a set share the most. */
#pragma once

#include "topology/thread_set.h"
#include "topology/topology.h"

/* Moves the `count` lowest threads of `rest`, which has that many, into a part. */
struct thread_set partition_take(struct thread_set *rest, unsigned count);

/* Moves the lowest thread of `rest`, which has one, and all that share its domain into a part. */
struct thread_set partition_take_domain(struct thread_set *rest, const struct placement *placement,
                                        enum domain domain);

/* Into how many domains the threads fall; 0 if that of some thread is unknown. */
unsigned partition_count_domains(const struct thread_set *threads,
                                 const struct placement *placement, enum domain domain);

/* The member with `rank` members below it. */
unsigned partition_member(const struct thread_set *threads, unsigned rank);
