/* Runs launches on the pool's real code and a simulated machine, and prints a Markdown table.
 *
 *     simulate TOPOLOGY [OVERLAP]
 *
 * TOPOLOGY is hwloc's synthetic description. Each launch is a submit and a wait, as an enqueue and
 * a clFinish are. Its overhead is the time that it takes beyond the work of its groups, evenly
 * shared.
 */
#include "benchmarks/simulator/machine.h"
#include "scheduler/scheduler.h"

#include <err.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

enum { RETURN_TIME = 200 }; /* from the enqueue to the clFinish */
enum { ROUNDS = 8, COMMAND_LINES = 6, LINE_BYTES = 64, PAUSE_TIME = 2000000 };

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

static const struct row {
    const char *name;
    shape *cost;
    unsigned groups_per_thread; /* or 0, for a single group */
    unsigned nanoseconds;       /* of work for each thread */
    unsigned guess;             /* at that, as the scheduler is told it */
    unsigned pause;
} rows[] = {
    {"1 µs, a single group", even, 0, 1000, 1000, 0},
    {"20 µs, a group for each thread", even, 1, 20000, 20000, 0},
    {"the same, from parked threads", even, 1, 20000, 20000, PAUSE_TIME},
    {"200 µs, even groups", even, 128, 200000, 200000, 0},
    {"200 µs, cost rising from 0", rising, 128, 200000, 200000, 0},
    {"200 µs, random costs of 1 to 10", scattered, 128, 200000, 200000, 0},
    {"200 µs, a quarter costs 4 times as much", hot_spot, 128, 200000, 200000, 0},
    {"200 µs, expected to be tiny", even, 128, 200000, 1, 0},
};

/* Each on lines of its own, as in the driver. */
static struct {
    alignas(2 * LINE_BYTES) union {
        struct work work;
        char command[COMMAND_LINES][LINE_BYTES];
    };
    alignas(2 * LINE_BYTES) struct job job;
    alignas(2 * LINE_BYTES) struct waiter waiter;
} launch;

static double *cost_before; /* each group, in nanoseconds */

static void touch_command(unsigned access)
{
    virtual_access(launch.command, sizeof launch.command, access, NULL);
}

static int run_groups(const struct work *work, uint64_t first, uint64_t end,
                      const struct workspace *workspace)
{
    (void)work, (void)workspace;
    touch_command(ACCESS_READ);
    machine_spend((uint64_t)cost_before[end] - (uint64_t)cost_before[first]);
    return 0;
}

static struct job *release_host(struct job *job, int status)
{
    (void)job, (void)status;
    virtual_access(&launch.waiter.state, 1, ACCESS_ATOMIC | ACCESS_WRITE | ACCESS_ORDERED, NULL);
    waiter_release(&launch.waiter);
    return NULL;
}

static void price_groups(const struct row *row, uint64_t count, unsigned threads, uint64_t seed)
{
    for (uint64_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        cost_before[i + 1] = cost_before[i] + row->cost((double)i / (double)count, seed >> 33);
    }
    double scale = (double)row->nanoseconds * threads / cost_before[count];
    for (uint64_t i = 0; i <= count; i++)
        cost_before[i] *= scale;
}

static uint64_t time_launch(const struct row *row, uint64_t seed)
{
    struct team *team = scheduler_team();
    unsigned threads = row->groups_per_thread ? team->size : 1;
    uint64_t count = row->groups_per_thread ? (uint64_t)row->groups_per_thread * threads : 1;
    price_groups(row, count, threads, seed);
    machine_spend(row->pause);
    if (seed < ROUNDS)
        machine_traffic();
    uint64_t start = machine_time();
    virtual_access(&launch, sizeof launch, ACCESS_WRITE, NULL);
    launch.work = (struct work){run_groups, count, .nanoseconds = (uint64_t)row->guess * threads};
    launch.job = (struct job){&launch.work, team, team, .done = release_host};
    waiter_init(&launch.waiter, team, 0, 0);
    scheduler_submit_or_run(&launch.job);
    machine_spend(RETURN_TIME);
    scheduler_wait(&launch.waiter, NULL);
    return machine_time() - start;
}

static void print_row(const struct row *row)
{
    uint64_t longest = 0;
    struct traffic most = {0};
    /* The threads that the first launches wake are up after this. */
    for (uint64_t round = 0, end = machine_time() + 8 * WAKING_TIME;
         !row->pause && (round < 3 || machine_time() < end); round++)
        time_launch(row, ROUNDS);
    for (unsigned round = 0; round < ROUNDS; round++) {
        uint64_t time = time_launch(row, round);
        struct traffic traffic = machine_traffic();
        longest = time > longest ? time : longest;
        most.transfers = traffic.transfers > most.transfers ? traffic.transfers : most.transfers;
        if (traffic.most_writers > most.most_writers)
            most.most_writers = traffic.most_writers;
    }
    double overhead = (double)(longest - row->nanoseconds);
    printf("| %s | %.1f | %.0f | %.1f%% | %u | %llu |\n", row->name, overhead / 1000,
           overhead / TRANSFER_TIME, 100.0 * row->nanoseconds / (double)longest, most.most_writers,
           (unsigned long long)most.transfers);
    fflush(stdout);
}

static void *run_host(void *unused)
{
    scheduler_hold();
    scheduler_start();
    puts("| launch | overhead, µs | as transfers in a row | efficiency | most writers of a line "
         "| all transfers |\n| --- | --- | --- | --- | --- | --- |");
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
