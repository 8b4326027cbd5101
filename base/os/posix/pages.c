/* Anonymous mappings. */
#include "base/os/pages.h"

#include <sys/mman.h>

void *pages_map(size_t size, bool wants_huge_pages)
{
    (void)wants_huge_pages;
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void pages_unmap(void *start, size_t size)
{
    munmap(start, size);
}
