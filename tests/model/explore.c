/* A depth-first search of the states of the real code. A state is the threads' stacks and the
 * memory that they have written. A step runs one thread from one atomic operation, lock or look at
 * the clock to the next, so memory is sequentially consistent. Any deadline may have passed or not,
 * each time that a thread asks, which covers all timings.
 *
 * Spinning makes cycles, so a hang is a strongly connected component with no way out (Tarjan 1972).
 * States are told apart by a hash of 64 bits. */
#include "tests/model/explore.h"

#include "base/os/lock.h"

#include <err.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MOST_FIBERS = 6, MOST_BLOCKS = 6, BLOCK_BYTES = 2048, DEEPEST_STACK = 3072 };
enum { STATE_BITS = 24, SNAPSHOT_BITS = 22, TRACE_STEPS = 60 };

struct thread {
    struct fiber fiber;
    /* What it is about to do. */
    const void *code;
    const uint64_t *must_be_zero[2];
    bool is_asking_the_time, answer;
    bool is_spinning, is_host;
};

/* A thread's state, stored once however often it comes up. */
struct snapshot {
    uint64_t hash;
    size_t size;
    char bytes[];
};

static struct thread threads[MOST_FIBERS];
static const struct snapshot *snapshots[MOST_FIBERS];

/* Written only after will_write, like all that the threads share. */
static struct {
    uint64_t thread_count, live_blocks;
    uint64_t used_blocks[MOST_FIBERS], is_live[MOST_FIBERS][MOST_BLOCKS];
    uint64_t current, preemptions;
} world;
static alignas(64) char heap[MOST_FIBERS][MOST_BLOCKS][BLOCK_BYTES];

#define SELF ((struct thread *)fiber_running)

#define STACK(type, name)                                                                          \
    static struct {                                                                                \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    } name
#define PUSH(stack, ...)                                                                           \
    do {                                                                                           \
        if ((stack).count == (stack).capacity)                                                     \
            (stack).items = grown((stack).items, &(stack).capacity, sizeof *(stack).items);        \
        (stack).items[(stack).count++] = __VA_ARGS__;                                              \
    } while (0)

static void *grown(void *items, size_t *capacity, size_t size)
{
    *capacity = *capacity ? 2 * *capacity : 1 << 16;
    void *more = realloc(items, *capacity * size);
    if (!more)
        err(2, "the search");
    return more;
}

struct change {
    uint64_t *word, old;
};

/* A state on the search's path, and the step that leads on from it. */
struct frame {
    const struct snapshot *snapshots[MOST_FIBERS];
    uint64_t memory_hash;
    size_t change_count;
    uint32_t number, lowest; /* its own, and the least that it reaches in an open component */
    unsigned next_move;      /* twice the thread, plus the clock's answer */
    bool has_way_out;
    const void *code;
};

STACK(struct change, changes);
STACK(struct frame, path);
STACK(uint32_t, open_states); /* places in `states` */
static size_t first_change;   /* of this step */
static uint64_t memory_hash;

static struct state {
    uint64_t hash;
    uint32_t number; /* 0 once its component is closed */
} *states;

static void restore(unsigned thread)
{
    const struct snapshot *snapshot = snapshots[thread];
    char *start = (char *)&threads[thread + 1] - snapshot->size;
    /* What earlier runs left below would make equal states differ. */
    char *deepest = threads[thread].fiber.stack + FIBER_STACK_BYTES - DEEPEST_STACK;
    if (start < deepest)
        errx(2, "a thread's stack is deeper than expected");
    memset(deepest, 0, (size_t)(start - deepest));
    memcpy(start, snapshot->bytes, snapshot->size);
}

/* Only its own fields may be read, and not its stack. */
static const struct thread *thread_at(unsigned thread)
{
    const struct snapshot *snapshot = snapshots[thread];
    return (const struct thread *)((uintptr_t)snapshot->bytes + snapshot->size - sizeof *threads);
}

static void save(unsigned thread)
{
    static struct snapshot *table[1 << SNAPSHOT_BITS];
    static size_t count;
    const struct fiber *fiber = &threads[thread].fiber;
    const char *start = fiber->lowest ? fiber->lowest : fiber->stack + FIBER_STACK_BYTES;
    size_t size = (size_t)((const char *)&threads[thread + 1] - start);
    uint64_t hash = XXH3_64bits_withSeed(start, size, 0) + thread, place = hash;
    while (table[place %= 1 << SNAPSHOT_BITS] && table[place]->hash != hash)
        place++;
    if (!table[place]) {
        table[place] = ++count < 1 << (SNAPSHOT_BITS - 1) ? malloc(sizeof **table + size) : NULL;
        if (!table[place])
            errx(2, "too many states of single threads");
        *table[place] = (struct snapshot){hash, size};
        memcpy(table[place]->bytes, start, size);
    }
    snapshots[thread] = table[place];
}

void model_fail(const char *fault)
{
    printf("FAULT: %s\nThe last of %zu steps, with addresses for addr2line -i:\n", fault,
           path.count);
    for (size_t i = path.count > TRACE_STEPS ? path.count - TRACE_STEPS : 0; i < path.count; i++)
        if (path.items[i].code)
            printf("  thread %u at %p\n", (path.items[i].next_move - 1) / 2, path.items[i].code);
    exit(1);
}

static void will_write(const volatile void *address, size_t size)
{
    for (uintptr_t at = (uintptr_t)address & ~(uintptr_t)7; at < (uintptr_t)address + size;
         at += 8) {
        size_t i = first_change;
        while (i < changes.count && changes.items[i].word != (uint64_t *)at)
            i++;
        if (i == changes.count)
            PUSH(changes, (struct change){(uint64_t *)at, *(uint64_t *)at});
    }
}

static void set(uint64_t *word, uint64_t value)
{
    will_write(word, sizeof *word);
    *word = value;
}

static void pause_at(const void *code, const uint64_t *first, const uint64_t *second)
{
    SELF->code = (const char *)code - 1;
    SELF->must_be_zero[0] = first;
    SELF->must_be_zero[1] = second;
    fiber_suspend();
}

static uint64_t *liveness_of(const volatile void *address)
{
    size_t offset = (uintptr_t)address - (uintptr_t)heap;
    return offset < sizeof heap ? &((uint64_t *)world.is_live)[offset / BLOCK_BYTES] : NULL;
}

void virtual_access(const volatile void *address, size_t size, unsigned access, const void *code)
{
    if (access & ACCESS_ATOMIC)
        pause_at(code, NULL, NULL);
    if (liveness_of(address) && !*liveness_of(address))
        model_fail("a thread uses memory that is freed");
    if (access & ACCESS_WRITE)
        will_write(address, size);
}

void virtual_prefetch(const void *address)
{
    (void)address;
}

/* No block is used twice. Each starts with bytes that are no valid range or pointer. */
void *virtual_malloc(size_t size)
{
    uint64_t *used = &world.used_blocks[SELF - threads];
    if (size > BLOCK_BYTES || *used == MOST_BLOCKS)
        errx(2, "the scenario needs a larger heap");
    char *block = heap[SELF - threads][*used];
    set(used, *used + 1);
    set(liveness_of(block), true);
    set(&world.live_blocks, world.live_blocks + 1);
    return block;
}

static uint64_t rubbish_at(const void *address)
{
    return (uintptr_t)address << 36 | 0x5555;
}

void virtual_free(void *block)
{
    if (!*liveness_of(block))
        model_fail("a block is freed twice");
    set(liveness_of(block), false);
    set(&world.live_blocks, world.live_blocks - 1);
    for (uint64_t *word = block; word < (uint64_t *)((char *)block + BLOCK_BYTES); word++)
        if (*word != rubbish_at(word))
            set(word, rubbish_at(word));
}

static thread_handle start(void *(*run)(void *), void *argument, unsigned slot, bool is_host)
{
    unsigned number = (unsigned)world.thread_count;
    if (number == MOST_FIBERS)
        errx(2, "the scenario needs more threads");
    set(&world.thread_count, number + 1);
    struct thread *thread = &threads[number];
    memset(&thread->code, 0, sizeof *thread - offsetof(struct thread, code));
    fiber_init(&thread->fiber, run, argument);
    thread->fiber.slot = slot;
    thread->is_host = is_host;
    return number + 1;
}

thread_handle thread_start(const char *name, void *(*run)(void *), void *argument)
{
    return start(run, argument, (unsigned)strtoul(strchr(name, '-') + 1, NULL, 10), false);
}

void model_start_host(void *(*host)(void *), unsigned slot)
{
    start(host, NULL, slot, true);
}

void model_await_zero(const uint64_t *word)
{
    pause_at(__builtin_return_address(0), word, NULL);
}

void thread_yield(void)
{
}

uint64_t clock_nanoseconds(void)
{
    return 1 << 20;
}

bool clock_has_passed(uint64_t deadline)
{
    if (deadline == 0 || deadline == NEVER)
        return deadline == 0;
    SELF->is_asking_the_time = true;
    pause_at(__builtin_return_address(0), NULL, NULL);
    SELF->is_asking_the_time = false;
    SELF->is_spinning = world.preemptions != UNBOUNDED && !SELF->answer;
    return SELF->answer;
}

void mutex_lock(struct mutex *mutex)
{
    pause_at(__builtin_return_address(0), mutex->words, NULL);
    set(mutex->words, 1);
}

void mutex_lock_spinning(struct mutex *mutex)
{
    pause_at(__builtin_return_address(0), mutex->words, NULL);
    set(mutex->words, 1);
}

void mutex_unlock(struct mutex *mutex)
{
    set(mutex->words, 0);
}

bool condition_wait(struct condition *condition, struct mutex *mutex, uint64_t deadline)
{
    set(condition->words, 1);
    set(mutex->words, 0);
    pause_at(__builtin_return_address(0), mutex->words,
             deadline == NEVER ? condition->words : NULL);
    bool is_signalled = !condition->words[0];
    set(condition->words, 0);
    set(mutex->words, 1);
    return is_signalled;
}

void condition_signal(struct condition *condition)
{
    set(condition->words, 0);
}

static bool can_run(unsigned number)
{
    const struct thread *thread = thread_at(number);
    return !thread->fiber.has_ended && !(thread->must_be_zero[0] && *thread->must_be_zero[0]) &&
           !(thread->must_be_zero[1] && *thread->must_be_zero[1]);
}

static bool is_preemption(unsigned thread)
{
    return world.preemptions != UNBOUNDED && thread != world.current &&
           can_run((unsigned)world.current) && !thread_at((unsigned)world.current)->is_spinning;
}

/* The clock's answer concerns no other thread, so none runs between the question and it. */
static bool is_allowed(unsigned move)
{
    for (unsigned thread = 0; thread < world.thread_count; thread++)
        if (thread_at(thread)->is_asking_the_time)
            return move / 2 == thread;
    return move % 2 == 0 && can_run(move / 2) && !(is_preemption(move / 2) && !world.preemptions);
}

static uint64_t mix(const uint64_t *word, uint64_t value)
{
    return XXH3_64bits((const uint64_t[]){(uintptr_t)word, value}, 2 * sizeof value);
}

static void step(unsigned move)
{
    unsigned thread = move / 2, count = (unsigned)world.thread_count;
    first_change = changes.count;
    if (world.preemptions != UNBOUNDED) {
        set(&world.preemptions, world.preemptions - is_preemption(thread));
        set(&world.current, thread);
    }
    restore(thread);
    threads[thread].answer = move % 2;
    threads[thread].is_spinning = false;
    fiber_resume(&threads[thread].fiber);
    threads[thread].answer = false;
    save(thread);
    while (count < world.thread_count)
        save(count++);
    for (const struct change *change = changes.items + first_change;
         change < changes.items + changes.count; change++)
        memory_hash ^= mix(change->word, change->old) ^ mix(change->word, *change->word);
}

static void go_back_to(const struct frame *frame)
{
    for (; changes.count > frame->change_count; changes.count--)
        *changes.items[changes.count - 1].word = changes.items[changes.count - 1].old;
    memcpy((void *)snapshots, (const void *)frame->snapshots, sizeof snapshots);
    memory_hash = frame->memory_hash;
}

static bool is_the_end(void)
{
    for (unsigned thread = 0; thread < world.thread_count; thread++)
        if (can_run(thread) || (thread_at(thread)->is_host && !thread_at(thread)->fiber.has_ended))
            return false;
    if (world.live_blocks > 0)
        model_fail("a block is never freed");
    return true;
}

/* Returns the present state's record if it is known, and otherwise puts it on the path. */
static const struct state *visit(uint32_t *count)
{
    uint64_t hash = memory_hash;
    for (unsigned thread = 0; thread < world.thread_count; thread++)
        hash += snapshots[thread]->hash * (2 * thread + 1);
    uint32_t place = (uint32_t)(hash >> (64 - STATE_BITS));
    while (states[place].hash && states[place].hash != hash)
        place = (place + 1) % (1 << STATE_BITS);
    if (states[place].hash)
        return &states[place];
    if (++*count > (1U << STATE_BITS) / 8 * 7)
        errx(2, "too many states");
    states[place] = (struct state){hash, *count};
    PUSH(open_states, place);
    PUSH(path, (struct frame){.memory_hash = memory_hash,
                              .change_count = changes.count,
                              .number = *count,
                              .lowest = *count,
                              .has_way_out = is_the_end()});
    memcpy((void *)path.items[path.count - 1].snapshots, (const void *)snapshots, sizeof snapshots);
    return NULL;
}

/* The search stops at the first component without a way out, so every closed one has one. */
static void leave_state(void)
{
    struct frame *frame = &path.items[path.count - 1];
    frame->code = NULL;
    if (frame->lowest == frame->number && !frame->has_way_out)
        model_fail("a lost wake-up: the run cannot end from here");
    for (uint32_t number = 0; frame->lowest == frame->number && number != frame->number;) {
        struct state *state = &states[open_states.items[--open_states.count]];
        number = state->number;
        state->number = 0;
    }
    if (--path.count == 0)
        return;
    frame[-1].has_way_out |= frame->has_way_out;
    frame[-1].lowest = frame->lowest < frame[-1].lowest ? frame->lowest : frame[-1].lowest;
    go_back_to(&frame[-1]);
}

uint64_t explore(void *(*host)(void *), unsigned preemptions)
{
    states = calloc((size_t)1 << STATE_BITS, sizeof *states);
    if (!states)
        err(2, "the search");
    for (uint64_t *word = (uint64_t *)heap; word < (uint64_t *)(&heap + 1); word++)
        *word = rubbish_at(word);
    world.preemptions = preemptions;
    model_start_host(host, 0);
    save(0);
    uint32_t count = 0;
    for (visit(&count); path.count > 0;) {
        struct frame *frame = &path.items[path.count - 1];
        while (frame->next_move < 2 * world.thread_count && !is_allowed(frame->next_move))
            frame->next_move++;
        if (frame->next_move == 2 * world.thread_count) {
            leave_state();
            continue;
        }
        frame->code = thread_at(frame->next_move / 2)->code;
        step(frame->next_move++);
        const struct state *known = visit(&count);
        if (!known)
            continue;
        frame->has_way_out |= known->number == 0;
        if (known->number && known->number < frame->lowest)
            frame->lowest = known->number;
        go_back_to(frame);
    }
    return count;
}
