/* Measures what no driver can exceed, in native code on every CPU of the affinity mask.
 *
 *     machine_limits SECONDS         prints single-precision flops a second, an FMA being two
 *     machine_limits SECONDS BYTES   prints bytes moved a second, in a working set of that size
 *
 * The answer is the best that any loop reaches, at any vector width, within SECONDS. */
#include <err.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    CHAINS = 12, /* covers the latency of two FMA units, and fits in 16 registers */
    FMA_STEPS = 1 << 19,
    STREAMS = 4,             /* one stream does not keep a core's prefetchers busy */
    SHARE_UNIT = 256,        /* bytes; the widest vector in each stream */
    LEAST_TRAFFIC = 1 << 25, /* bytes a thread in one trial, so that starting it is negligible */
    HUGE_PAGE = 1 << 21
};

/* Works on one thread's share of the working set, and returns the flops or bytes that it did. */
typedef double loop(void *share, size_t size);

#define FOR_UNROLLED _Pragma("GCC unroll 16") for

/* Every result is stored, and `opaque` hides the operands, so the compiler must do the work. */
#define DEFINE_LOOPS(BYTES)                                                                        \
    typedef float floats##BYTES __attribute__((vector_size(BYTES)));                               \
    typedef unsigned words##BYTES __attribute__((vector_size(BYTES)));                             \
                                                                                                   \
    static double multiply_add##BYTES(void *share, size_t size)                                    \
    {                                                                                              \
        (void)share, (void)size;                                                                   \
        volatile floats##BYTES opaque = (floats##BYTES){0} + 0.5f;                                 \
        floats##BYTES half = opaque, chains[CHAINS];                                               \
        FOR_UNROLLED(int i = 0; i < CHAINS; i++)                                                   \
            chains[i] = opaque;                                                                    \
        for (int step = 0; step < FMA_STEPS; step++)                                               \
            FOR_UNROLLED(int i = 0; i < CHAINS; i++)                                               \
                chains[i] = chains[i] * half + half;                                               \
        FOR_UNROLLED(int i = 0; i < CHAINS; i++)                                                   \
            opaque = chains[i];                                                                    \
        return 2.0 * FMA_STEPS * CHAINS * BYTES / sizeof(float);                                   \
    }                                                                                              \
                                                                                                   \
    static double load##BYTES(void *share, size_t size)                                            \
    {                                                                                              \
        words##BYTES *words = share, sum = {0};                                                    \
        for (size_t i = 0, length = size / BYTES / STREAMS; i < length; i++)                       \
            FOR_UNROLLED(int stream = 0; stream < STREAMS; stream++)                               \
                sum ^= words[stream * length + i];                                                 \
        words[0] = sum;                                                                            \
        return size;                                                                               \
    }                                                                                              \
                                                                                                   \
    static double update##BYTES(void *share, size_t size)                                          \
    {                                                                                              \
        words##BYTES *words = share;                                                               \
        for (size_t i = 0; i < size / BYTES; i++)                                                  \
            words[i] += 1;                                                                         \
        return 2.0 * size;                                                                         \
    }

DEFINE_LOOPS(16)
DEFINE_LOOPS(32)
DEFINE_LOOPS(64)

static loop *const arithmetic[] = {multiply_add16, multiply_add32, multiply_add64, NULL};
static loop *const traffic[] = {load16, load32, load64, update16, update32, update64, NULL};

static double trial(loop *body, char *memory, size_t share)
{
    size_t passes = share ? 1 + LEAST_TRAFFIC / share : 1;
    double work = 0, start = omp_get_wtime();
#pragma omp parallel reduction(+ : work)
    for (size_t pass = 0; pass < passes; pass++)
        work += body(memory + omp_get_thread_num() * share, share);
    return work / (omp_get_wtime() - start);
}

/* Each thread touches its own share first, which puts the pages on its NUMA node. */
static char *allocate_shares(size_t share)
{
    size_t size = (share * omp_get_max_threads() / HUGE_PAGE + 1) * HUGE_PAGE;
    char *memory = aligned_alloc(HUGE_PAGE, size);
    if (!memory)
        err(1, "allocating %zu bytes", size);
    madvise(memory, size, MADV_HUGEPAGE);
#pragma omp parallel
    memset(memory + omp_get_thread_num() * share, 1, share);
    return memory;
}

int main(int count, char **words)
{
    if (count != 2 && count != 3)
        errx(2, "expected SECONDS [BYTES]");
    size_t share = 0;
    if (count == 3)
        share =
            (strtoull(words[2], NULL, 10) / omp_get_max_threads() / SHARE_UNIT + 1) * SHARE_UNIT;
    char *memory = allocate_shares(share);

    double best = 0, deadline = omp_get_wtime() + strtod(words[1], NULL);
    do {
        for (loop *const *body = share ? traffic : arithmetic; *body; body++) {
            double rate = trial(*body, memory, share);
            best = rate > best ? rate : best;
        }
    } while (omp_get_wtime() < deadline);
    printf("%.0f\n", best);
    free(memory);
    return 0;
}
