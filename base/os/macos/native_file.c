/* Where macOS keeps things, and which of its file systems are other machines'. */
#include "base/os/posix/native.h"

#include <sys/mount.h>

const char native_cache_folder[] = "Library/Caches", native_descriptor_folder[] = "/dev/fd";

bool native_is_remote(const char *path)
{
    struct statfs system;
    return !statfs(path, &system) && !(system.f_flags & MNT_LOCAL);
}
