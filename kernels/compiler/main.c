/* weft-compiler: answers the driver's requests on a channel, until it closes or falls silent. */
#include "base/os/clock.h"
#include "base/os/helper.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/library.h"
#include "kernels/compiler/shims/shims.h"
#include "weft/print_pages.h"
#include "weft/protocol.h"

#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A process that has grown past this makes way for a new one, which returns the memory. */
    RETIREMENT_BYTES = 512 << 20,
    /* A host that adopts orphans may wait for all of its children, this process among them. */
    IDLE_SECONDS = 3,
};

static struct channel driver;

static struct buffer last_reply(const char *log)
{
    struct buffer reply = {0};
    message_put_text(&reply, WEFT_REPLY_LOG, log);
    message_put_number(&reply, WEFT_REPLY_LAST, 1);
    return reply;
}

static void end_with(struct buffer reply)
{
    channel_send(&driver, buffer_bytes(&reply));
    _Exit(EXIT_FAILURE);
}

static void report_fatal_error(const char *reason)
{
    end_with(last_reply(reason));
}

/* The reply for a failed allocation is made at the start, while there is memory. */
static struct buffer out_of_memory;

static void report_out_of_memory(void)
{
    end_with(out_of_memory);
}

static bool enter_working_folder(uint64_t deadline)
{
    struct buffer folder = {0};
    bool received = channel_receive(&driver, deadline, &folder);
    buffer_append(&folder, "", 1);
    bool entered = received && !folder.failed && helper_enter_folder(folder.data);
    buffer_finish(&folder);
    return entered;
}

static bool serve_request(uint64_t deadline)
{
    struct buffer request = {0};
    bool received = enter_working_folder(deadline) && channel_receive(&driver, NEVER, &request);
    if (request.failed)
        report_out_of_memory();
    if (!received)
        return false;
    struct job job = {.request = buffer_bytes(&request), .context = LLVMContextCreate()};
    job_run(&job);
    bool last = job.spoiled || helper_peak_bytes() > RETIREMENT_BYTES;
    message_put_number(&job.reply, WEFT_REPLY_LAST, last);
    if (job.reply.failed)
        report_out_of_memory();
    bool sent = channel_send(&driver, buffer_bytes(&job.reply));
    LLVMContextDispose(job.context);
    buffer_finish(&job.reply);
    buffer_finish(&request);
    return sent && !last && helper_enter_folder(NULL);
}

/* The driver sends a request that crosses this process's end again, to a new process. That one
 * waits without limit for its first request, so none is lost. */
static void *serve(void *unused)
{
    (void)unused;
    for (uint64_t deadline = NEVER; serve_request(deadline);)
        deadline = clock_nanoseconds() + (uint64_t)IDLE_SECONDS * NANOSECONDS_PER_SECOND;
    _Exit(EXIT_SUCCESS);
}

/* The compiler's C code aborts at once when an allocation fails. */
static void limit_memory(unsigned long long mebibytes)
{
    char log[128];
    snprintf(
        log, sizeof log,
        "error: weft-compiler ran out of memory; its limit is %llu MiB (WEFT_COMPILE_MEMORY)\n",
        mebibytes);
    out_of_memory = last_reply(log);
    shim_on_failed_allocation(report_out_of_memory);
    helper_limit_memory(mebibytes << 20, report_out_of_memory);
}

static int print_what_is_left(void)
{
    channel_receive(&driver, NEVER, &(struct buffer){0});
    for (struct weft_print_page page; fread(&page, sizeof page, 1, stdin);)
        if (page.written < page.used && page.used <= sizeof page.text)
            fwrite(page.text + page.written, 1, page.used - page.written, stdout);
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    if (count != 2 || !helper_open(&driver)) {
        fputs("weft-compiler is started by Weft's OpenCL driver, not by hand\n", stderr);
        return EXIT_FAILURE;
    }
    if (!strcmp(arguments[1], WEFT_PRINT_OPTION))
        return print_what_is_left();
    limit_memory(strtoull(arguments[1], NULL, 10));
    LLVMInstallFatalErrorHandler(report_fatal_error);
    if (!helper_start_thread(serve))
        report_fatal_error("error: weft-compiler cannot start a thread with a stack of 512 MiB\n");

    library_prepare();

    /* The driver hangs up when its host ends or a job takes too long. */
    helper_end_with_channel();
}
