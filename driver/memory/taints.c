/* A buffer's taints are inverted, so that the system's fresh pages say that all is unset. */
#include "driver/memory/taints.h"

#include "base/settings.h"
#include "weft/check.h"

#include <stdlib.h>
#include <string.h>

enum { SET = 0xFF };

struct taints {
    atomic_size_t set_bytes; /* at the buffer's start, as far as somebody has looked */
    _Alignas(16) unsigned char bytes[];
};

bool taints_attach(cl_mem memory)
{
    if (settings()->check != CHECK_ALL || memory->type != CL_MEM_OBJECT_BUFFER ||
        memory->flags & CL_MEM_COPY_HOST_PTR)
        return true;
    memory->taints = calloc(1, sizeof *memory->taints + memory->size + WEFT_WIDEST_ACCESS);
    return memory->taints;
}

/* NULL for an object without taints. */
static unsigned char *taints_at(cl_mem memory, const unsigned char *address)
{
    cl_mem whole = memory_whole(memory);
    return whole && whole->taints ? whole->taints->bytes + (address - whole->data) : NULL;
}

unsigned char *taints_of(cl_mem memory)
{
    return taints_at(memory, memory->data);
}

/* Commands may be changing the taints meanwhile. An answer that is out of date costs only time, or
 * a report. */
__attribute__((no_sanitize("thread"))) bool taints_remain(cl_mem memory)
{
    cl_mem whole = memory_whole(memory);
    if (!whole->taints)
        return false;
    const unsigned char *bytes = whole->taints->bytes;
    size_t end = (size_t)(memory->data - whole->data) + memory->size;
    size_t count = whole->taints->set_bytes;
    while (count + sizeof(uint64_t) <= end && count % sizeof(uint64_t) == 0 &&
           *(const uint64_t *)(bytes + count) == UINT64_MAX)
        count += sizeof(uint64_t);
    while (count < end && bytes[count] == SET)
        count++;
    size_t known = whole->taints->set_bytes;
    while (known < count && !atomic_compare_exchange_weak(&whole->taints->set_bytes, &known, count))
        continue;
    return count < end;
}

void taints_clear(cl_mem memory, const unsigned char *start, size_t size)
{
    taints_copy(memory, start, NULL, NULL, size);
}

void taints_copy(cl_mem memory, const unsigned char *start, cl_mem owner, const unsigned char *from,
                 size_t size)
{
    unsigned char *target = taints_at(memory, start);
    if (target && owner && taints_remain(owner))
        memmove(target, taints_at(owner, from), size);
    else if (target)
        memset(target, SET, size);
}
