#include "base/os/posix/descriptor.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

bool descriptor_read(int descriptor, size_t size, struct buffer *buffer)
{
    char *room = buffer_extend(buffer, size);
    if (!room)
        errno = ENOMEM;
    for (size_t done = 0; room && done < size;) {
        ssize_t count = RETRY(read(descriptor, room + done, size - done));
        if (count == 0)
            errno = EPIPE;
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return room;
}

bool descriptor_read_file(int file, struct buffer *contents)
{
    struct stat status;
    return !fstat(file, &status) && lseek(file, 0, SEEK_SET) == 0 &&
           descriptor_read(file, (size_t)status.st_size, contents);
}

/* A write past `ulimit -f` does not just fail: its SIGXFSZ ends the process. */
static bool passes_size_limit(int file, size_t size)
{
    struct rlimit limit;
    return !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY &&
           (rlim_t)lseek(file, 0, SEEK_CUR) + size > limit.rlim_cur;
}

bool descriptor_write(int descriptor, bool is_socket, struct bytes bytes)
{
    if (!is_socket && passes_size_limit(descriptor, bytes.size)) {
        errno = EFBIG;
        return false;
    }
    while (bytes.size) {
        ssize_t count = RETRY(is_socket ? send(descriptor, bytes.data, bytes.size, MSG_NOSIGNAL)
                                        : write(descriptor, bytes.data, bytes.size));
        if (count < 0)
            return false;
        bytes = (struct bytes){bytes.data + count, bytes.size - (size_t)count};
    }
    return true;
}
