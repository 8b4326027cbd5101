/* A line is written by one cache at a time, so writes queue up, and so does the first read after
 * each. Further reads go side by side. A thread waits for each line that it reads or updates; only
 * prefetches and plain stores overlap. Caches never fill, and instructions cost nothing. */
#include "benchmarks/simulator/machine.h"

#include "base/os/lock.h"
#include "topology/thread_set.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 64, MOST_LINES = 1 << 16, MOST_OVERLAP = 64, BLOCK_BYTES = 256 << 10 };

struct thread {
    struct fiber fiber;
    unsigned cpu; /* the host shares the first driver thread's */
    uint64_t time;
    uint64_t stores_done_at;
    struct transfer {
        const struct line *line;
        uint64_t done_at;
    } under_way[MOST_OVERLAP];
};

struct line {
    uintptr_t number;
    uint64_t free_at; /* when the transfers that have been asked for are over */
    bool is_modified;
    struct thread_set holders, writers;
};

unsigned machine_overlap;
static struct line lines[MOST_LINES];
static uint64_t transfers;
static struct thread *ready[MOST_THREADS + 2]; /* a heap by time, from index 1 */
static unsigned ready_count, started_count;

#define SELF ((struct thread *)fiber_running)
#define LATER(a, b) ((a) > (b) ? (a) : (b))

static void make_ready(struct thread *thread)
{
    unsigned place = ++ready_count;
    for (; place > 1 && ready[place / 2]->time > thread->time; place /= 2)
        ready[place] = ready[place / 2];
    ready[place] = thread;
}

static struct thread *take_earliest(void)
{
    struct thread *earliest = ready[1], *last = ready[ready_count--];
    unsigned place = 1;
    for (unsigned child; (child = 2 * place) <= ready_count; place = child) {
        child += child < ready_count && ready[child + 1]->time < ready[child]->time;
        if (ready[child]->time >= last->time)
            break;
        ready[place] = ready[child];
    }
    ready[place] = last;
    return earliest;
}

static void let_earlier_threads_run(void)
{
    if (ready_count > 0 && ready[1]->time < SELF->time) {
        make_ready(SELF);
        fiber_suspend();
    }
}

static struct thread *thread_create(void *(*run)(void *), void *argument, unsigned cpu)
{
    struct thread *thread = calloc(1, sizeof *thread);
    if (!thread)
        err(1, "a simulated thread");
    fiber_init(&thread->fiber, run, argument);
    thread->cpu = thread->fiber.slot = cpu;
    thread->time = fiber_running ? SELF->time : 1;
    make_ready(thread);
    return thread;
}

thread_handle thread_start(const char *name, void *(*run)(void *), void *argument)
{
    (void)name;
    return (thread_handle)thread_create(run, argument, started_count++);
}

void machine_run(void *(*host)(void *))
{
    for (const struct thread *first = thread_create(host, NULL, 0); !first->fiber.has_ended;) {
        if (ready_count == 0)
            errx(1, "all simulated threads sleep");
        fiber_resume(&take_earliest()->fiber);
    }
}

uint64_t machine_time(void)
{
    return SELF->time;
}

void machine_spend(uint64_t nanoseconds)
{
    SELF->time += nanoseconds;
    let_earlier_threads_run();
}

static struct line *line_at(uintptr_t number)
{
    size_t place = number * UINT64_C(0x9e3779b97f4a7c15) >> 48;
    for (size_t tries = 0; lines[place].number && lines[place].number != number; tries++) {
        if (tries == MOST_LINES)
            errx(1, "too many cache lines");
        place = (place + 1) % MOST_LINES;
    }
    lines[place].number = number;
    return &lines[place];
}

static bool holds(const struct line *line, bool is_write)
{
    return thread_set_has(&line->holders, SELF->cpu) && (!is_write || line->is_modified);
}

/* Returns when the line arrives. */
static uint64_t fetch(struct line *line, bool is_write)
{
    uint64_t done_at = LATER(SELF->time, line->free_at) + TRANSFER_TIME;
    if (is_write || line->is_modified)
        line->free_at = done_at;
    if (is_write)
        line->holders = (struct thread_set){0};
    thread_set_add(&line->holders, SELF->cpu);
    line->is_modified = is_write;
    transfers++;
    return done_at;
}

static uint64_t fetch_in_background(struct line *line, bool is_write)
{
    struct transfer *oldest = SELF->under_way;
    for (unsigned i = 1; i < machine_overlap; i++)
        oldest = SELF->under_way[i].done_at < oldest->done_at ? &SELF->under_way[i] : oldest;
    SELF->time = LATER(SELF->time, oldest->done_at);
    let_earlier_threads_run();
    *oldest = (struct transfer){line, fetch(line, is_write)};
    return oldest->done_at;
}

void virtual_prefetch(const void *address)
{
    struct line *line = line_at((uintptr_t)address / LINE_BYTES);
    if (machine_overlap > 1 && !holds(line, false))
        fetch_in_background(line, false);
}

static void access_line(struct line *line, unsigned access)
{
    bool is_write = access & ACCESS_WRITE;
    if (access & ACCESS_ORDERED)
        SELF->time = LATER(SELF->time, SELF->stores_done_at);
    if (access & ACCESS_ATOMIC || !holds(line, is_write))
        let_earlier_threads_run();
    if (is_write)
        thread_set_add(&line->writers, SELF->cpu);
    if (is_write && !(access & ACCESS_ORDERED) && machine_overlap > 1) {
        uint64_t done_at = holds(line, true) ? 0 : fetch_in_background(line, true);
        SELF->stores_done_at = LATER(SELF->stores_done_at, done_at);
    } else if (!holds(line, is_write)) {
        SELF->time = fetch(line, is_write);
    } else {
        for (unsigned i = 0; i < machine_overlap; i++)
            if (SELF->under_way[i].line == line)
                SELF->time = LATER(SELF->time, SELF->under_way[i].done_at);
    }
}

void virtual_access(const volatile void *address, size_t size, unsigned access, const void *code)
{
    (void)code;
    uintptr_t last = ((uintptr_t)address + size - 1) / LINE_BYTES;
    for (uintptr_t number = (uintptr_t)address / LINE_BYTES; number <= last; number++)
        access_line(line_at(number), access);
}

struct traffic machine_traffic(void)
{
    struct traffic traffic = {0, transfers};
    for (struct line *line = lines; line < lines + MOST_LINES; line++) {
        if (line->number) {
            traffic.most_writers = LATER(traffic.most_writers, thread_set_count(&line->writers));
            line->writers = (struct thread_set){0};
        }
    }
    transfers = 0;
    return traffic;
}

/* A freed block is the next to be used, as in a real heap, so its lines are in other caches. */
static void *free_blocks[MOST_THREADS];
static unsigned free_count;

void *virtual_malloc(size_t size)
{
    if (size > BLOCK_BYTES)
        return NULL;
    return free_count ? free_blocks[--free_count] : aligned_alloc(LINE_BYTES, BLOCK_BYTES);
}

void virtual_free(void *block)
{
    free_blocks[free_count++] = block;
}

uint64_t clock_nanoseconds(void)
{
    return SELF->time += CLOCK_TIME;
}

bool clock_has_passed(uint64_t deadline)
{
    return deadline == 0 || (deadline != NEVER && clock_nanoseconds() >= deadline);
}

void thread_yield(void)
{
}

static void update(const void *word)
{
    virtual_access(word, 1, ACCESS_ATOMIC | ACCESS_WRITE | ACCESS_ORDERED, NULL);
}

void mutex_lock(struct mutex *mutex)
{
    for (update(mutex); mutex->words[0]; update(mutex))
        SELF->time += CLOCK_TIME;
    mutex->words[0] = true;
}

void mutex_lock_spinning(struct mutex *mutex)
{
    mutex_lock(mutex);
}

void mutex_unlock(struct mutex *mutex)
{
    update(mutex);
    mutex->words[0] = false;
}

/* The pool waits with a deadline only when nobody holds it, which the host does throughout. */
bool condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    (void)deadline;
    mutex_unlock(mutex);
    condition->words[0] = (uintptr_t)SELF;
    fiber_suspend();
    mutex_lock(mutex);
    return true;
}

void condition_signal(struct condition *condition)
{
    struct thread *sleeper = (struct thread *)(uintptr_t)condition->words[0];
    if (!sleeper)
        return;
    condition->words[0] = 0;
    SELF->time += SYSTEM_CALL_TIME;
    sleeper->time = SELF->time + WAKING_TIME;
    make_ready(sleeper);
}
