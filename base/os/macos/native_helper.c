/* What macOS tells a helper. Only the driver's deadline limits a tool's time. */
#include "base/os/helper.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/native.h"

#include <sys/event.h>
#include <sys/resource.h>

uint64_t helper_peak_bytes(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : (uint64_t)usage.ru_maxrss;
}

void native_limit_cpu_time(pid_t child, unsigned seconds)
{
    (void)child, (void)seconds;
}

/* poll cannot wait for the end alone. */
void native_await_hang_up(int socket)
{
    const struct kevent wanted = {socket, EVFILT_READ, EV_ADD | EV_CLEAR, 0, 0, NULL};
    struct kevent event = {0};
    int queue = kqueue();
    kevent(queue, &wanted, 1, NULL, 0, NULL);
    while (!(event.flags & EV_EOF) && RETRY(kevent(queue, NULL, 0, &event, 1, NULL)) > 0)
        continue;
}
