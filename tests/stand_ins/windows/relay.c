/* Stands where weft-compiler.exe will, under wine, and passes each request to a Linux compiler that
 * makes DLLs. Wine's pipes do not reach a Linux program, so this one calls Linux's kernel itself.
 */
#include "base/message.h"
#include "base/os/clock.h"
#include "base/os/helper.h"
#include "base/os/windows/win32.h"
#include "weft/protocol.h"

#include <stdlib.h>
#include <string.h>

enum { READ = 0, WRITE = 1, CLOSE = 3, DUP2 = 33, SOCKETPAIR = 53, FORK = 57, EXECVE = 59 };
enum { EXIT = 60, SETPGID = 109, INTERRUPTED = -4, UNIX_DOMAIN = 1, STREAM = 1, HELPER_SOCKET = 3 };

static struct channel driver;
static int compiler;

static intptr_t call_linux(intptr_t number, const intptr_t arguments[4])
{
    register intptr_t fourth __asm__("r10") = arguments[3];
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]), "r"(fourth)
                     : "rcx", "r11", "memory");
    return number;
}

#define LINUX(number, ...) call_linux(number, (const intptr_t[4]){__VA_ARGS__})

static void start_compiler(char *memory_limit)
{
    int ends[2] = {-1, -1};
    char *command[] = {COMPILER_PATH, memory_limit, NULL};
    LINUX(SOCKETPAIR, UNIX_DOMAIN, STREAM, 0, (intptr_t)ends);
    if (LINUX(FORK, 0) == 0) {
        LINUX(SETPGID, 0);
        LINUX(CLOSE, ends[0]);
        LINUX(DUP2, ends[1], HELPER_SOCKET);
        LINUX(EXECVE, (intptr_t)command[0], (intptr_t)command);
        LINUX(EXIT, EXIT_FAILURE);
    }
    LINUX(CLOSE, ends[1]);
    compiler = ends[0];
}

static bool transfer(int direction, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        intptr_t count = LINUX(direction, compiler, (intptr_t)data + done, size - done);
        if (count <= 0 && count != INTERRUPTED)
            return false;
        done += count > 0 ? count : 0;
    }
    return true;
}

static void send_packet(struct bytes packet)
{
    if (transfer(WRITE, &(uint32_t){packet.size}, sizeof(uint32_t)))
        transfer(WRITE, packet.data, packet.size);
}

/* The paths that come back need no change, since wine reads /a/b as Z:/a/b. */
static const char *linux_path(const char *path)
{
    char *(*convert)(const wchar_t *) =
        (void *)GetProcAddress(GetModuleHandleA("kernel32"), "wine_get_unix_file_name");
    wchar_t *wide = wide_path(path);
    const char *converted = convert(wide);
    free(wide);
    return converted ? converted : path;
}

/* Of two fields with one tag, the first counts. */
static void send_request(struct bytes request)
{
    static const uint32_t paths[] = {WEFT_REQUEST_VALIDATOR, WEFT_REQUEST_TRANSLATOR,
                                     WEFT_REQUEST_SOURCE_FOLDER, WEFT_REQUEST_DUMP_FOLDER};
    struct buffer changed = {0};
    for (size_t i = 0; i < ARRAYSIZE(paths); i++)
        if (*message_text(request, paths[i]))
            message_put_text(&changed, paths[i], linux_path(message_text(request, paths[i])));
    buffer_append(&changed, request.data, request.size);
    send_packet(buffer_bytes(&changed));
    buffer_finish(&changed);
}

static void *serve(void *unused)
{
    (void)unused;
    for (struct buffer folder = {0}, packet = {0};; folder.size = packet.size = 0) {
        if (!channel_receive(&driver, NEVER, &folder) || !channel_receive(&driver, NEVER, &packet))
            _Exit(EXIT_SUCCESS);
        buffer_append(&folder, "", 1);
        const char *path = linux_path(folder.data);
        send_packet((struct bytes){path, strlen(path)});
        send_request(buffer_bytes(&packet));
        uint32_t size = 0;
        packet.size = 0;
        if (!transfer(READ, &size, sizeof size) ||
            !transfer(READ, buffer_extend(&packet, size), size) ||
            !channel_send(&driver, buffer_bytes(&packet)))
            _Exit(EXIT_FAILURE);
    }
}

int main(int count, char **arguments)
{
    if (count != 2 || !helper_open(&driver) || !helper_enter_folder(NULL))
        return EXIT_FAILURE;
    start_compiler(arguments[1]);
    if (!helper_start_thread(serve))
        return EXIT_FAILURE;
    helper_end_with_channel();
}
