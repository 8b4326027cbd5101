/* What libFuzzer calls, and how a target states what must hold for any input. */
#pragma once

#include "base/message.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size);

#define MUST(condition) ((condition) ? (void)0 : abort())

static inline bool lies_within(struct bytes part, struct bytes whole)
{
    return part.data >= whole.data && part.data + part.size <= whole.data + whole.size;
}
