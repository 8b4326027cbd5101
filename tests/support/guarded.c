/* Places memory between two inaccessible pages, against the second. */
#include "tests/support/guarded.h"

#include "tests/support/session.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct guarded {
    void *bytes;
    size_t size;
};

static size_t page_size(void)
{
    return (size_t)getpagesize();
}

static size_t whole_pages(size_t size)
{
    return (size + page_size() - 1) / page_size() * page_size();
}

void *guarded_allocate(size_t size)
{
    size_t page = page_size(), usable = whole_pages(size);
    char *block = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(block != MAP_FAILED);
    assert_int_equal(mprotect(block + page, usable, PROT_READ | PROT_WRITE), 0);
    return block + page + usable - size;
}

void guarded_free(void *bytes, size_t size)
{
    size_t page = page_size(), usable = whole_pages(size);
    munmap((char *)bytes + size - usable - page, usable + 2 * page);
}

static void free_with_buffer(cl_mem buffer, void *user_data)
{
    (void)buffer;
    struct guarded *guarded = user_data;
    guarded_free(guarded->bytes, guarded->size);
    free(guarded);
}

cl_mem create_guarded_buffer(size_t size, const void *contents)
{
    void *bytes = guarded_allocate(size);
    if (contents)
        memcpy(bytes, contents, size);
    cl_int error;
    cl_mem buffer = clCreateBuffer(session.context, CL_MEM_USE_HOST_PTR, size, bytes, &error);
    assert_success(error);
    struct guarded *guarded = malloc(sizeof *guarded);
    if (!guarded)
        abort();
    *guarded = (struct guarded){bytes, size};
    assert_success(clSetMemObjectDestructorCallback(buffer, free_with_buffer, guarded));
    return buffer;
}
