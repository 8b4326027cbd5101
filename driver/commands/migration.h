/* Commands that move pages to the NUMA nodes of their queue's device. */
#pragma once

#include "driver/queue/command.h"

/* Both return NULL when out of memory. The host is on no node in particular, so a migration to it
 * moves nothing. Nor do the application's own pages move. A size of 0, or no `sizes`, means the
 * whole allocation. */
struct command *migration_of_objects(cl_command_queue queue, cl_mem_migration_flags flags,
                                     cl_uint count, const cl_mem *objects);
struct command *migration_of_pointers(cl_command_queue queue, cl_command_type type,
                                      cl_mem_migration_flags flags, cl_uint count,
                                      const void *const *pointers, const size_t *sizes);
