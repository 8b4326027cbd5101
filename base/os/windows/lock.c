/* Slim locks and the performance counter. An exiting process has ended its other threads before a
 * DLL's destructors run, so by then nothing is worth waiting for. */
#include "base/os/lock.h"

#include "base/os/windows/win32.h"

BOOLEAN NTAPI RtlDllShutdownInProgress(void);

uint64_t clock_nanoseconds(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return now.QuadPart / rate.QuadPart * NANOSECONDS_PER_SECOND +
           now.QuadPart % rate.QuadPart * NANOSECONDS_PER_SECOND / rate.QuadPart;
}

void mutex_lock(struct mutex *mutex)
{
    if (!TryAcquireSRWLockExclusive((SRWLOCK *)mutex) && !RtlDllShutdownInProgress())
        AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

/* A slim lock spins by itself. */
void mutex_lock_spinning(struct mutex *mutex)
{
    mutex_lock(mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

DWORD milliseconds_until(uint64_t deadline)
{
    if (deadline == NEVER)
        return INFINITE;
    uint64_t now = clock_nanoseconds(), left = now < deadline ? (deadline - now) / 1000000 + 1 : 0;
    return left < INFINITE ? (DWORD)left : INFINITE - 1;
}

bool condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    return !RtlDllShutdownInProgress() &&
           (SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex,
                                      milliseconds_until(deadline), 0) ||
            !clock_has_passed(deadline));
}

void condition_signal(struct condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void condition_broadcast(struct condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void once_wait(struct once *once, void (*function)(void))
{
    AcquireSRWLockExclusive((SRWLOCK *)&once->word);
    if (!once->is_done)
        function();
    once->is_done = true;
    ReleaseSRWLockExclusive((SRWLOCK *)&once->word);
}

void watch_for_fork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void))
{
    (void)before, (void)in_parent, (void)in_child;
}
