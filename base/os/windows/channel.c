/* Packets on a named pipe. A packet is its 32-bit size and its bytes. */
#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/os/windows/win32.h"

#include <errno.h>

bool channel_is_open(const struct channel *channel)
{
    return channel->handle;
}

void channel_close(struct channel *channel)
{
    handle_close((HANDLE)channel->handle);
    handle_close((HANDLE)channel->identity);
    *channel = (struct channel){0};
}

static bool transfer(const struct channel *channel, bool is_writing, char *data, DWORD size,
                     uint64_t deadline)
{
    HANDLE pipe = (HANDLE)channel->handle, event = CreateEventW(NULL, TRUE, FALSE, NULL);
    bool is_sound = succeeded(event);
    for (DWORD count = 0; is_sound && size; data += count, size -= count) {
        OVERLAPPED call = {.hEvent = event};
        is_sound = succeeded((is_writing ? WriteFile(pipe, data, size, NULL, &call)
                                         : ReadFile(pipe, data, size, NULL, &call)) ||
                             GetLastError() == ERROR_IO_PENDING);
        if (is_sound && WaitForSingleObject(event, milliseconds_until(deadline)) == WAIT_TIMEOUT)
            CancelIoEx(pipe, &call);
        is_sound = is_sound && succeeded(GetOverlappedResult(pipe, &call, &count, TRUE));
    }
    handle_close(event);
    return is_sound;
}

bool channel_send(const struct channel *channel, struct bytes packet)
{
    DWORD size = (DWORD)packet.size;
    return transfer(channel, true, (char *)&size, sizeof size, NEVER) &&
           transfer(channel, true, (char *)packet.data, size, NEVER);
}

bool channel_receive(const struct channel *channel, uint64_t deadline, struct buffer *packet)
{
    DWORD size = 0;
    if (!transfer(channel, false, (char *)&size, sizeof size, deadline))
        return false;
    char *room = buffer_extend(packet, size);
    errno = ENOMEM;
    return room && transfer(channel, false, room, size, NEVER);
}
