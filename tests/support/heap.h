/* How much of the C library's heap is in use. */
#pragma once

#include <malloc.h>

static inline size_t heap_bytes_in_use(void)
{
#if __GLIBC_PREREQ(2, 33)
    return mallinfo2().uordblks;
#else
    return (unsigned)mallinfo().uordblks;
#endif
}
