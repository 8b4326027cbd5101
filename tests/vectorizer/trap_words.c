#include "trap_words.h"

#include "tests/support/random.h"
#include "tests/support/session.h"

#include <string.h>
#include <sys/mman.h>

enum { BYTES = TRAP_WORDS * sizeof(uint32_t) };

size_t trap_far_bytes(void)
{
    return trap_far_word * sizeof(uint32_t) + BYTES;
}

uint32_t *trap_map_far(void)
{
    uint32_t *far = mmap(NULL, trap_far_bytes(), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(far != MAP_FAILED);
    uint64_t seed = 2;
    random_fill(&seed, far, BYTES);
    random_fill(&seed, far + trap_far_word, BYTES);
    return far;
}

void trap_words_init(struct trap_words *words, const struct trap *trap, enum arguments arguments,
                     uint32_t *far)
{
    uint64_t seed = 1;
    random_fill(&seed, words->in, BYTES);
    random_fill(&seed, words->before, BYTES);
    memcpy(words->expected, words->before, BYTES);
    const uint32_t *in = arguments == ALIASED ? words->expected : words->in;
    host_run((struct host_call){trap->function, words->expected, in, far, TRAP_WORDS},
             &trap->range);
    assert_memory_not_equal(words->expected, words->before, BYTES);
}

void trap_words_check(const struct trap_words *words, const struct trap *trap,
                      enum arguments arguments, const uint32_t *actual)
{
    for (size_t i = 0; i < TRAP_WORDS; i++)
        if (actual[i] != words->expected[i])
            fail_msg("%s with arguments %d: out[%zu] went from %u to %u and not to %u", trap->name,
                     arguments, i, words->before[i], actual[i], words->expected[i]);
}
