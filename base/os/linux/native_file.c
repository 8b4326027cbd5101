/* Where Linux keeps things, and which of its file systems are other machines'. */
#include "base/os/posix/native.h"

#include <linux/magic.h>
#include <sys/statfs.h>

const char native_cache_folder[] = ".cache", native_descriptor_folder[] = "/proc/self/fd";

bool native_is_remote(const char *path)
{
    struct statfs system;
    return !statfs(path, &system) && system.f_type == NFS_SUPER_MAGIC;
}
