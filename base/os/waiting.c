/* The parts of clock.h and lock.h that are the same on every system. */
#include "base/cpu.h"
#include "base/os/lock.h"

bool clock_has_passed(uint64_t deadline)
{
    return deadline == 0 || (deadline != NEVER && clock_nanoseconds() >= deadline);
}

void mutex_lock_spinning(struct mutex *mutex)
{
    enum { TRIES = 100 };
    for (int i = 0; i < TRIES; i++, cpu_relax())
        if (mutex_try(mutex))
            return;
    mutex_lock(mutex);
}
