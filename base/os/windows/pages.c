/* VirtualAlloc. Large pages need a privilege that users lack, and cost memory before they are
 * touched. */
#include "base/os/pages.h"

#include "base/os/windows/win32.h"

void *pages_map(size_t size, bool wants_huge_pages)
{
    (void)wants_huge_pages;
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pages_unmap(void *start, size_t size)
{
    (void)size;
    VirtualFree(start, 0, MEM_RELEASE);
}
