/* Reads and writes that go on after a short count or a signal. */
#include "base/transfer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static bool read_exactly(int file, char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(read(file, data + done, size - done));
        if (count == 0)
            errno = EPIPE;
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

static bool read_onto(int file, size_t size, struct buffer *buffer)
{
    char *room = buffer_extend(buffer, size);
    if (!room)
        errno = ENOMEM;
    return room && read_exactly(file, room, size);
}

static ssize_t send_quietly(int socket, const void *data, size_t size)
{
    return send(socket, data, size, MSG_NOSIGNAL);
}

static bool write_exactly(ssize_t (*put)(int, const void *, size_t), int file, struct bytes bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t count = TEMP_FAILURE_RETRY(put(file, bytes.data + done, bytes.size - done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool transfer_read_file(int file, struct buffer *contents)
{
    struct stat status;
    return !fstat(file, &status) && lseek(file, 0, SEEK_SET) == 0 &&
           read_onto(file, (size_t)status.st_size, contents);
}

bool transfer_read_path(const char *path, struct buffer *contents)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool complete = transfer_read_file(file, contents);
    close(file);
    return complete;
}

/* A write past `ulimit -f` does not just fail: its SIGXFSZ ends the process. */
static bool passes_size_limit(int file, size_t size)
{
    struct rlimit limit;
    return !getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur != RLIM_INFINITY &&
           (rlim_t)lseek(file, 0, SEEK_CUR) + size > limit.rlim_cur;
}

bool transfer_write_file(int file, struct bytes contents)
{
    if (passes_size_limit(file, contents.size)) {
        errno = EFBIG;
        return false;
    }
    return write_exactly(write, file, contents);
}

int transfer_to_memory_file(const char *name, struct bytes contents)
{
    int file = memfd_create(name, MFD_CLOEXEC);
    if (file < 0 || transfer_write_file(file, contents))
        return file;
    close(file);
    return -1;
}

bool transfer_send(int socket, struct bytes message)
{
    uint32_t size = (uint32_t)message.size;
    return write_exactly(send_quietly, socket, (struct bytes){(char *)&size, sizeof size}) &&
           write_exactly(send_quietly, socket, message);
}

bool transfer_receive(int socket, struct buffer *message)
{
    uint32_t size = 0;
    return read_exactly(socket, (char *)&size, sizeof size) && read_onto(socket, size, message);
}
