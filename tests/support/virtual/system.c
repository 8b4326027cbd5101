/* What the pool needs of base/, topology/ and the workspace, for fibers. */
#include "base/log.h"
#include "base/os/lock.h"
#include "scheduler/workspace.h"
#include "tests/support/virtual/virtual.h"
#include "topology/discovery.h"
#include "topology/placement.h"

#include <assert.h>

static struct machine machine;
static struct placement placement;

bool virtual_machine_create(const char *description, const struct affinity_setting *affinity)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return false;
    bool is_made =
        hwloc_topology_set_synthetic(topology, description) == 0 &&
        hwloc_topology_load(topology) == 0 &&
        describe_machine(&machine, topology, hwloc_topology_get_topology_cpuset(topology)) &&
        place_threads(&placement, &machine, 0, affinity);
    hwloc_topology_destroy(topology);
    return is_made;
}

const struct placement *topology_placement(void)
{
    return &placement;
}

unsigned topology_thread_here(void)
{
    return placement.is_pinned ? fiber_running->slot : MOST_THREADS;
}

bool topology_pin(thread_handle thread, const struct cpu *cpu)
{
    (void)thread, (void)cpu;
    return true;
}

void topology_unpin(thread_handle thread)
{
    (void)thread;
}

void topology_let_roam(thread_handle thread, const struct cpu *cpu)
{
    (void)thread, (void)cpu;
}

thread_handle thread_self(void)
{
    return (thread_handle)fiber_running;
}

size_t thread_stack_room(void)
{
    return SIZE_MAX;
}

struct thread_variable thread_variable_create(void (*finish)(void *value))
{
    static uintptr_t count;
    assert(count < FIBER_VARIABLES && !finish);
    return (struct thread_variable){count++};
}

void *thread_get(const struct thread_variable *variable)
{
    return (void *)fiber_running->variables[variable->key];
}

bool thread_set(const struct thread_variable *variable, const void *value)
{
    fiber_running->variables[variable->key] = value;
    return true;
}

/* The controlling program makes the first call before there are fibers. */
void once_wait(struct once *once, void (*function)(void))
{
    assert(!fiber_running);
    function();
    once->is_done = true;
}

void watch_for_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}

void log_message(enum log_topic topic, const char *format, ...)
{
    (void)topic, (void)format;
}

int workspace_run(const struct work *work, uint64_t first, uint64_t end)
{
    return work->run(work, first, end, NULL);
}

void workspace_trim(bool expects_work)
{
    (void)expects_work;
}
