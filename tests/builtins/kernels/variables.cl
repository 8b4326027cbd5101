/* Program-scope and static variables, with initializers of every kind. */
#include "check.h"

T unset[MOST_ITEMS * 3];
global V(3) vectors[2] = {(V(3))(1, 2, 3), (V(3))(4, 5, 6)};
constant char text[] = "weft";
global struct node {
    char tag;
    global struct node *next;
    constant char *name;
    T *generic_pointer;
} ring[2] = {{'a', &ring[1], text + 1, &unset[5]}, {'b', ring, text}};
global atomic_int tickets = ATOMIC_VAR_INIT(100);

int next_number(void)
{
    static global atomic_int number = ATOMIC_VAR_INIT(7);
    return atomic_fetch_add(&number, 2);
}

TEST(variables_start_as_their_initializers_say)
{
    uint item = GROUP * ITEMS + ME;
    CHECK(unset[item] == 0);
    unset[item] = 1;
    CHECK(all(vectors[ME % 2] == (V(3))(1, 2, 3) + 3 * (ME % 2)));
    global struct node *node = ring[ME % 2].next;
    CHECK(node->tag == "ba"[ME % 2] && node->name[1] == "ef"[ME % 2]);
    CHECK(to_global(node->generic_pointer) == (ME % 2 ? unset + 5 : 0));
    uint ticket = atomic_fetch_add(&tickets, 1) - 100, number = next_number() - 7;
    CHECK(ticket < get_num_groups(1) * ITEMS && number < 2 * get_num_groups(1) * ITEMS);
    CHECK(atomic_xchg(&scratch[ticket % 512], 1) == 0);
    CHECK(atomic_xchg(&scratch[512 + number % 512], 1) == 0);
}
