/* The usual places, and no knowledge of file systems. */
#include "base/os/posix/native.h"

const char native_cache_folder[] = ".cache", native_descriptor_folder[] = "/dev/fd";

bool native_is_remote(const char *path)
{
    (void)path;
    return true;
}
