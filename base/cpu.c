/* Reads the CPU's identity once, because that is slow under a hypervisor. */
#include "base/cpu.h"

#include "base/os/lock.h"

static struct cpu_identity identity;

static void read_identity(void)
{
    identity = cpu_read_identity();
}

const struct cpu_identity *cpu_identity(void)
{
    static struct once once;
    run_once(&once, read_identity);
    return &identity;
}
