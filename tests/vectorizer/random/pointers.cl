/* Generic pointers and program-scope variables. */
global uint primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
global uint slots[MOST_ITEMS] = {9, 8, 7};
global atomic_uint visits = ATOMIC_VAR_INIT(40);
global struct {
    uchar weight;
    global uint *target;
} link = {3, primes + 2};

/* LOCAL_WORD is a word that only this work-item uses. */
#if HAS_GROUPS
#define START_POINTERS                                                                             \
    local uint local_words[MOST_GROUP_ITEMS];                                                      \
    local_words[l] = x;
#define LOCAL_WORD (local_words + l)
#else
#define START_POINTERS
#define LOCAL_WORD (&c)
#endif

uint load(const uint *pointer)
{
    return *pointer;
}

void exchange(uint *one, uint *other)
{
    uint kept = *one;
    *one = *other + 1;
    *other = kept;
}

uint space_of(uint *pointer)
{
    return (to_global(pointer) != 0) + 2 * (to_local(pointer) != 0) +
           4 * (to_private(pointer) != 0);
}
