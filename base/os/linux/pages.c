/* Anonymous mappings, and transparent huge pages. */
#include "base/os/pages.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* A mapping that is to hold huge pages starts on one. */
void *pages_map(size_t size, bool wants_huge_pages)
{
    size_t slack = wants_huge_pages && size >= HUGE_PAGE ? HUGE_PAGE : 0;
    unsigned char *start =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    if (slack) {
        size_t before = -(uintptr_t)start % HUGE_PAGE;
        if (before)
            munmap(start, before);
        start += before;
        munmap(start + size, slack - before);
        madvise(start, size, MADV_HUGEPAGE);
    }
    return start;
}

void pages_unmap(void *start, size_t size)
{
    munmap(start, size);
}
