/* weft-compiler: answers the driver's requests on a socket, until it closes or falls silent. */
#include "base/transfer.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/library.h"
#include "kernels/compiler/shims/shims.h"
#include "weft/protocol.h"

#include <errno.h>
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    STACK_BYTES = 512 << 20, /* Clang recurses on nested expressions */
    HEAP_STEP_BYTES = 16 << 20,
    PAGE_BYTES = 4096,
    HUGE_PAGE_BYTES = 2 << 20,
    /* A process that has grown past this makes way for a new one, which returns the memory. */
    RETIREMENT_KIB = 512 << 10,
    /* A host that adopts orphans may wait for all of its children, this process among them. */
    IDLE_MILLISECONDS = 3000,
};

/* Page faults are much of a short job, so there is one heap that grows in large steps and starts in
 * huge pages. This runs before LLVM's constructors, which already allocate. */
__attribute__((constructor(101))) static void prepare_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES);
    mallopt(M_TRIM_THRESHOLD, 4 * HEAP_STEP_BYTES);
    /* The first pages are small already. A block that is never used takes all but the last of them.
     */
    static char *volatile filler;
    char *start = malloc(1);
    size_t gap = -(uintptr_t)start % HUGE_PAGE_BYTES;
    filler = realloc(start, gap > PAGE_BYTES ? gap - PAGE_BYTES : 1);
    if (filler)
        madvise(filler + -(uintptr_t)filler % HUGE_PAGE_BYTES, HEAP_STEP_BYTES / 2, MADV_HUGEPAGE);
}

static struct buffer last_reply(const char *log)
{
    struct buffer reply = {0};
    message_put_text(&reply, WEFT_REPLY_LOG, log);
    message_put_number(&reply, WEFT_REPLY_LAST, 1);
    return reply;
}

static void end_with(struct buffer reply)
{
    transfer_send(WEFT_COMPILER_SOCKET, buffer_bytes(&reply));
    _exit(EXIT_FAILURE);
}

static void report_fatal_error(const char *reason)
{
    end_with(last_reply(reason));
}

/* Made beforehand, while there is memory. */
static struct buffer out_of_memory;

static void report_out_of_memory(void)
{
    end_with(out_of_memory);
}

/* The compiler's C code aborts at once when an allocation fails. */
static void report_abort(int number)
{
    (void)number;
    if (errno == ENOMEM)
        report_out_of_memory();
}

static bool has_grown_large(void)
{
    struct rusage usage;
    return !getrusage(RUSAGE_SELF, &usage) && usage.ru_maxrss > RETIREMENT_KIB;
}

static bool enter_working_folder(void)
{
    struct buffer folder = {0};
    bool received = transfer_receive(WEFT_COMPILER_SOCKET, &folder);
    buffer_append(&folder, "", 1);
    /* Where the host's folder is gone, relative paths must find nothing here either. */
    bool entered = received && !folder.failed && (!chdir(folder.data) || !chdir("/proc/self"));
    buffer_finish(&folder);
    return entered;
}

static bool serve_request(void)
{
    struct buffer request = {0};
    bool received = enter_working_folder() && transfer_receive(WEFT_COMPILER_SOCKET, &request);
    if (request.failed)
        report_out_of_memory();
    if (!received)
        return false;
    struct job job = {.request = buffer_bytes(&request), .context = LLVMContextCreate()};
    job_run(&job);
    bool last = job.spoiled || has_grown_large();
    message_put_number(&job.reply, WEFT_REPLY_LAST, last);
    if (job.reply.failed)
        report_out_of_memory();
    bool sent = transfer_send(WEFT_COMPILER_SOCKET, buffer_bytes(&job.reply));
    LLVMContextDispose(job.context);
    buffer_finish(&job.reply);
    buffer_finish(&request);
    return sent && !last && !chdir("/");
}

/* The driver sends a request that crosses this process's end again, to a new process. That one
 * waits without limit for its first request, so none is lost. */
static bool is_asked_again(void)
{
    struct pollfd request = {.fd = WEFT_COMPILER_SOCKET, .events = POLLIN};
    return TEMP_FAILURE_RETRY(poll(&request, 1, IDLE_MILLISECONDS)) > 0;
}

static void *serve(void *unused)
{
    (void)unused;
    while (serve_request() && is_asked_again()) {
    }
    _exit(EXIT_SUCCESS);
}

static void lower_limit(int resource, rlim_t limit)
{
    struct rlimit limits;
    if (!getrlimit(resource, &limits) && limits.rlim_cur > limit) {
        limits.rlim_cur = limit;
        setrlimit(resource, &limits);
    }
}

/* The stack is only reserved, but the system counts all of it as data. */
static void limit_memory(unsigned long long mebibytes)
{
    char log[128];
    snprintf(
        log, sizeof log,
        "error: weft-compiler ran out of memory; its limit is %llu MiB (WEFT_COMPILE_MEMORY)\n",
        mebibytes);
    out_of_memory = last_reply(log);
    shim_on_failed_allocation(report_out_of_memory);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = report_abort}, NULL);
    lower_limit(RLIMIT_DATA, (mebibytes << 20) + STACK_BYTES);
}

static bool start_serving(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    return !pthread_attr_init(&attributes) &&
           !pthread_attr_setstacksize(&attributes, STACK_BYTES) &&
           !pthread_create(&thread, &attributes, serve, NULL);
}

int main(int count, char **arguments)
{
    int type = 0;
    if (count != 2 ||
        getsockopt(WEFT_COMPILER_SOCKET, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type})) {
        fputs("weft-compiler is started by Weft's OpenCL driver, not by hand\n", stderr);
        return EXIT_FAILURE;
    }
    limit_memory(strtoull(arguments[1], NULL, 10));
    lower_limit(RLIMIT_CORE, 0);
    LLVMInstallFatalErrorHandler(report_fatal_error);
    if (!start_serving())
        report_fatal_error("error: weft-compiler cannot start a thread with a stack of 512 MiB\n");

    library_prepare();

    /* The driver hangs up when its host ends or a job takes too long, which stops the job and any
     * program that it runs: the driver made this process the leader of a new group. */
    struct pollfd hang_up = {.fd = WEFT_COMPILER_SOCKET, .events = POLLRDHUP};
    TEMP_FAILURE_RETRY(poll(&hang_up, 1, -1));
    if (getpgrp() == getpid())
        kill(0, SIGKILL);
    _exit(EXIT_SUCCESS);
}
