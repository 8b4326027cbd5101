/* What any system tells a helper. Only the driver's deadline limits a tool's time. */
#include "base/os/helper.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/native.h"

#include <poll.h>
#include <sys/resource.h>

uint64_t helper_peak_bytes(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : (uint64_t)usage.ru_maxrss << 10;
}

void native_limit_cpu_time(pid_t child, unsigned seconds)
{
    (void)child, (void)seconds;
}

void native_await_hang_up(int socket)
{
    RETRY(poll(&(struct pollfd){.fd = socket}, 1, -1));
}
