/* Where a generic pointer points. Clang turns to_global and its kin into calls of these names. */
#include "kernels/builtins/overloads.h"

global void *__to_global(generic void *pointer)
{
    bool elsewhere = __weft_is_local((ulong)pointer) | __weft_is_private((ulong)pointer);
    return elsewhere ? 0 : (global void *)pointer;
}

local void *__to_local(generic void *pointer)
{
    return __weft_is_local((ulong)pointer) ? (local void *)pointer : 0;
}

private
void *__to_private(generic void *pointer)
{
    return __weft_is_private((ulong)pointer) ? (private void *)pointer : 0;
}

BUILTIN cl_mem_fence_flags get_fence(const generic void *pointer)
{
    return __weft_is_local((ulong)pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void *pointer)
{
    return get_fence((const generic void *)pointer);
}
