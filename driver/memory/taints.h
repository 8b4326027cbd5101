/* Which bytes of a buffer have never been written, under WEFT_CHECK=all. Commands keep this up as
 * they run, and so do checked kernels (weft/check.h). All functions take any memory object. */
#pragma once

#include "driver/memory/memory.h"

/* Gives taints to a new object that needs them. Returns false when out of memory. */
bool taints_attach(cl_mem memory);

/* The inverted taint of the object's first byte, or NULL if it has none. */
unsigned char *taints_of(cl_mem memory);

/* Once this is false it stays so: kernels then no longer look at the object's taints. */
bool taints_remain(cl_mem memory);

/* `start` and `from` are addresses of data. The owner of `from` may be NULL. */
void taints_clear(cl_mem memory, const unsigned char *start, size_t size);
void taints_copy(cl_mem memory, const unsigned char *start, cl_mem owner, const unsigned char *from,
                 size_t size);

/* For an object that will be written in ways that the driver cannot see. */
static inline void taints_give_up(cl_mem memory)
{
    taints_clear(memory, memory->data, memory->size);
}
