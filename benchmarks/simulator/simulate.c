/* Runs launches on the pool's real code and a simulated machine, and prints a Markdown table.
 *
 *     simulate TOPOLOGY [OVERLAP]
 *
 * TOPOLOGY is hwloc's synthetic description. Each launch is a submit and a wait, as an enqueue and
 * a clFinish are. Its overhead is the time that it takes beyond the work of its groups, evenly
 * shared. Independent launches are all submitted first.
 */
#include "benchmarks/simulator/machine.h"
#include "scheduler/scheduler.h"

#include <err.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

enum { RETURN_TIME = 200 }; /* from the enqueue to the clFinish */
enum { ROUNDS = 8, MOST_LAUNCHES = 2, COMMAND_LINES = 6, LINE_BYTES = 64, PAUSE_TIME = 2000000 };

/* A group's cost, in any unit. `place` runs from 0 to 1. */
typedef double shape(double place, uint64_t random);

static double even(double place, uint64_t random)
{
    (void)place, (void)random;
    return 1;
}

static double rising(double place, uint64_t random)
{
    (void)random;
    return place;
}

static double scattered(double place, uint64_t random)
{
    (void)place;
    return (double)(random % 8 ? 1 + random / 8 % 3 : 10);
}

static double hot_spot(double place, uint64_t random)
{
    (void)random;
    return place > 0.3 && place < 0.55 ? 4 : 1;
}

static double spike(double place, uint64_t random)
{
    (void)random;
    return place < 0.0075 ? 6 : 1;
}

static const struct row {
    const char *name;
    shape *cost;
    unsigned groups_per_thread; /* or 0, for a single group */
    unsigned nanoseconds;       /* of work for each thread */
    unsigned guess;             /* at that, as the scheduler is told it */
    unsigned pause;
    unsigned launches; /* that share those groups and that work */
} rows[] = {
    {"1 µs, a single group", even, 0, 1000, 1000, 0, 1},
    {"20 µs, a group for each thread", even, 1, 20000, 20000, 0, 1},
    {"the same, from parked threads", even, 1, 20000, 20000, PAUSE_TIME, 1},
    {"200 µs, even groups", even, 128, 200000, 200000, 0, 1},
    {"200 µs, cost rising from 0", rising, 128, 200000, 200000, 0, 1},
    {"200 µs, random costs of 1 to 10", scattered, 128, 200000, 200000, 0, 1},
    {"200 µs, a quarter costs 4 times as much", hot_spot, 128, 200000, 200000, 0, 1},
    {"200 µs, the first 0.75% costs 6 times as much", spike, 128, 200000, 200000, 0, 1},
    {"200 µs, expected to be tiny", even, 128, 200000, 1, 0, 1},
    {"200 µs, as 2 independent launches", scattered, 128, 200000, 200000, 0, 2},
};

/* Each on lines of its own, as in the driver. */
static struct launch {
    alignas(2 * LINE_BYTES) union {
        struct work work;
        char command[COMMAND_LINES][LINE_BYTES];
    };
    alignas(2 * LINE_BYTES) struct job job;
    alignas(2 * LINE_BYTES) struct waiter waiter;
} launches[MOST_LAUNCHES];

static double *cost_before; /* each group, in nanoseconds */

/* When each CPU began its first group of the launch, and ended its last. */
static struct stint {
    uint64_t start, end;
} stints[MOST_THREADS];

static int run_groups(const struct work *work, uint64_t first, uint64_t end,
                      const struct workspace *workspace)
{
    (void)workspace;
    virtual_access(work, sizeof launches->command, ACCESS_READ, NULL);
    struct stint *stint = &stints[fiber_running->slot];
    stint->start = stint->start ? stint->start : machine_time();
    machine_spend((uint64_t)cost_before[end] - (uint64_t)cost_before[first]);
    stint->end = machine_time();
    return 0;
}

static struct job *release_host(struct job *job, int status)
{
    (void)status;
    struct waiter *waiter = &((struct launch *)job->work)->waiter;
    virtual_access(&waiter->state, 1, ACCESS_ATOMIC | ACCESS_WRITE | ACCESS_ORDERED, NULL);
    waiter_release(waiter);
    return NULL;
}

static void price_groups(const struct row *row, uint64_t count, unsigned threads, uint64_t seed)
{
    for (uint64_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        cost_before[i + 1] = cost_before[i] + row->cost((double)i / (double)count, seed >> 33);
    }
    double scale = (double)row->nanoseconds * threads / row->launches / cost_before[count];
    for (uint64_t i = 0; i <= count; i++)
        cost_before[i] *= scale;
}

/* A launch's time, and where the mean thread lost it: before its first group, between its chunks,
 * waiting for the last group of all, and after that. */
struct timing {
    double total, start, between, tail, end;
};

static struct timing break_down(const struct row *row, unsigned threads, uint64_t start)
{
    uint64_t last = start;
    for (unsigned i = 0; i < threads; i++)
        last = stints[i].end > last ? stints[i].end : last;
    struct timing timing = {(double)(machine_time() - start), .between = -(double)row->nanoseconds,
                            .end = (double)(machine_time() - last)};
    for (unsigned i = 0; i < threads; i++) {
        struct stint stint = stints[i].start ? stints[i] : (struct stint){last, last};
        timing.start += (double)(stint.start - start) / threads;
        timing.between += (double)(stint.end - stint.start) / threads;
        timing.tail += (double)(last - stint.end) / threads;
        stints[i] = (struct stint){0};
    }
    return timing;
}

static struct timing time_launch(const struct row *row, uint64_t seed)
{
    struct team *team = scheduler_team();
    unsigned threads = row->groups_per_thread ? team->size : 1;
    uint64_t count = row->groups_per_thread ? row->groups_per_thread * threads / row->launches : 1;
    price_groups(row, count, threads, seed);
    machine_spend(row->pause);
    if (seed < ROUNDS)
        machine_traffic();
    uint64_t start = machine_time();
    uint64_t guess = (uint64_t)row->guess * threads / row->launches;
    for (struct launch *launch = launches; launch < launches + row->launches; launch++) {
        virtual_access(launch, sizeof *launch, ACCESS_WRITE, NULL);
        launch->work = (struct work){run_groups, count, .nanoseconds = guess};
        launch->job = (struct job){&launch->work, team, team, .done = release_host};
        waiter_init(&launch->waiter, team, 0, 0);
        scheduler_submit_or_run(&launch->job);
    }
    machine_spend(RETURN_TIME);
    for (unsigned i = row->launches; i-- > 0;)
        scheduler_wait(&launches[i].waiter, NULL);
    return break_down(row, threads, start);
}

static void print_row(const struct row *row)
{
    struct timing longest = {0};
    struct traffic most = {0};
    /* The threads that the first launches wake are up after this. */
    for (uint64_t round = 0, end = machine_time() + 8 * WAKING_TIME;
         !row->pause && (round < 3 || machine_time() < end); round++)
        time_launch(row, ROUNDS);
    for (unsigned round = 0; round < ROUNDS; round++) {
        struct timing timing = time_launch(row, round);
        struct traffic traffic = machine_traffic();
        longest = timing.total > longest.total ? timing : longest;
        most.transfers = traffic.transfers > most.transfers ? traffic.transfers : most.transfers;
        if (traffic.most_writers > most.most_writers)
            most.most_writers = traffic.most_writers;
    }
    double overhead = longest.total - row->nanoseconds;
    printf("| %s | %.1f | %.1f + %.1f + %.1f + %.1f | %.0f | %.1f%% | %u | %llu |\n", row->name,
           overhead / 1000, longest.start / 1000, longest.between / 1000, longest.tail / 1000,
           longest.end / 1000, overhead / TRANSFER_TIME, 100.0 * row->nanoseconds / longest.total,
           most.most_writers, (unsigned long long)most.transfers);
    fflush(stdout);
}

static void *run_host(void *unused)
{
    scheduler_hold();
    scheduler_start();
    puts("| launch | overhead, µs | start + between chunks + tail + end | as transfers in a row "
         "| efficiency | most writers of a line | all transfers |\n"
         "| --- | --- | --- | --- | --- | --- | --- |");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        print_row(&rows[i]);
    return unused;
}

int main(int count, char **words)
{
    machine_overlap = count == 3 ? (unsigned)strtoul(words[2], NULL, 10) : 8;
    if (count < 2 || count > 3 || machine_overlap < 1 || machine_overlap > 64)
        errx(2, "expected a topology, and at most an overlap from 1 to 64");
    if (!virtual_machine_create(words[1], &(struct affinity_setting){0}))
        errx(2, "hwloc cannot make the topology \"%s\"; one that it can is \"%s\"", words[1],
             "pack:2 [numa] l3:8 core:8 pu:1");
    cost_before = calloc(128 * scheduler_team()->size + 1, sizeof *cost_before);
    if (!cost_before)
        err(1, "the groups' costs");
    printf("Simulated: %u threads in %u clusters, %u ns a transfer, up to %u at once; the worst of "
           "%u launches.\n\n",
           scheduler_team()->size, topology_placement()->cluster_count, TRANSFER_TIME,
           machine_overlap, ROUNDS);
    machine_run(run_host);
    return 0;
}
