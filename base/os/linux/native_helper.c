/* A helper's heap under glibc, and what Linux tells it of itself and its channel. */
#include "base/os/helper.h"
#include "base/os/posix/descriptor.h"
#include "base/os/posix/native.h"

#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { HEAP_STEP_BYTES = 16 << 20, PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

/* Page faults are much of a short job, so there is one heap that grows in large steps and starts in
 * huge pages. This runs before LLVM's constructors, which already allocate. */
__attribute__((constructor(101))) static void prepare_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * HEAP_STEP_BYTES);
    /* The first pages are small already. A block that is never used takes all but the last of them.
     */
    static char *volatile filler;
    char *start = malloc(1);
    size_t gap = -(uintptr_t)start % HUGE_PAGE_BYTES;
    filler = realloc(start, gap > PAGE_BYTES ? gap - PAGE_BYTES : 1);
    if (filler)
        madvise(filler + -(uintptr_t)filler % HUGE_PAGE_BYTES, HEAP_STEP_BYTES / 2, MADV_HUGEPAGE);
}

uint64_t helper_peak_bytes(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) ? 0 : (uint64_t)usage.ru_maxrss << 10;
}

void native_limit_cpu_time(pid_t child, unsigned seconds)
{
    prlimit(child, RLIMIT_CPU, &(struct rlimit){seconds, seconds}, NULL);
}

void native_await_hang_up(int socket)
{
    RETRY(poll(&(struct pollfd){.fd = socket, .events = POLLRDHUP}, 1, -1));
}
