/* Totals by name. */
#include "driver/queue/profile.h"

#include "base/log.h"
#include "base/os/lock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct total {
    char *name;
    uint64_t runs, elapsed, busy;
};

static struct mutex mutex;
static struct total *totals; /* under `mutex`, as is their count */
static size_t total_count;

static int by_elapsed(const void *left, const void *right)
{
    uint64_t a = ((const struct total *)left)->elapsed, b = ((const struct total *)right)->elapsed;
    return (a < b) - (a > b);
}

/* The child of a fork has a profile of its own. */
static void forget_totals(void)
{
    mutex = (struct mutex){0};
    totals = NULL;
    total_count = 0;
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    watch_for_fork(NULL, NULL, forget_totals);
}

/* NULL when out of memory. */
static struct total *total_of(const char *name)
{
    for (size_t i = 0; i < total_count; i++)
        if (!strcmp(totals[i].name, name))
            return &totals[i];
    struct total *grown = realloc(totals, (total_count + 1) * sizeof *totals);
    if (!grown)
        return NULL;
    totals = grown;
    totals[total_count] = (struct total){.name = strdup(name)};
    return totals[total_count].name ? &totals[total_count++] : NULL;
}

void profile_add(const char *name, uint64_t elapsed, uint64_t busy)
{
    HOLD(&mutex);
    struct total *total = total_of(name);
    if (total) {
        total->runs++;
        total->elapsed += elapsed;
        total->busy += busy;
    }
}

__attribute__((destructor)) static void print_profile(void)
{
    HOLD(&mutex);
    if (total_count == 0)
        return;
    qsort(totals, total_count, sizeof *totals, by_elapsed);
    log_message(LOG_PROFILE, "%10s %12s %12s %8s  %s", "runs", "total ms", "mean us", "threads",
                "command");
    for (const struct total *total = totals; total < totals + total_count; total++) {
        double elapsed = (double)total->elapsed;
        log_message(LOG_PROFILE, "%10" PRIu64 " %12.3f %12.2f %8.2f  %s", total->runs,
                    elapsed / 1e6, elapsed / 1e3 / (double)total->runs,
                    total->elapsed ? (double)total->busy / elapsed : 1, total->name);
    }
}
