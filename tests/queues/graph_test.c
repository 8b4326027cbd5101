/* Large and random graphs of commands, against a plain model of the rules. */
#include "tests/queues/tasks.h"
#include "tests/support/random.h"

#include <pthread.h>
#include <stdlib.h>

enum { NODES = 64, QUEUES = 4, GATES = 5, HOSTS = 4, MOST_WAITS = 3 };

/* Sets of nodes are bit masks. Node 0 is a gate that holds all commands back until the graph is
 * complete, which makes the reach of failures the same in every run. */
struct graph {
    struct node {
        struct graph *graph;
        cl_event event;
        uint64_t needs;
    } nodes[NODES];
    uint64_t tasks, failures;
    uint64_t members[QUEUES], barriers[QUEUES];
    _Atomic uint64_t have_run;
    atomic_bool was_early;
};

static uint64_t bit(unsigned index)
{
    return UINT64_C(1) << index;
}

static void run_node(void *argument)
{
    const struct node *node = argument;
    struct graph *graph = node->graph;
    if (node->needs & graph->tasks & ~graph->have_run)
        graph->was_early = true;
    atomic_fetch_or(&graph->have_run, bit((unsigned)(node - graph->nodes)));
}

static void add_command(struct graph *graph, unsigned index, const cl_command_queue *queues,
                        uint64_t *seed)
{
    enum { MARKER, BARRIER };
    struct node *node = &graph->nodes[index];
    uint64_t queue = random_below(seed, QUEUES), kind = random_below(seed, 8);
    cl_event waits[MOST_WAITS];
    cl_uint count = (cl_uint)random_below(seed, MOST_WAITS);
    uint64_t direct = graph->barriers[queue];
    if (queue % 2 == 0 || (kind <= BARRIER && count == 0))
        direct = graph->members[queue];
    for (cl_uint i = 0; i < count; i++) {
        unsigned earlier = (unsigned)random_below(seed, index);
        waits[i] = graph->nodes[earlier].event;
        direct |= bit(earlier);
    }
    *node = (struct node){.graph = graph, .needs = direct};
    for (unsigned i = 0; i < index; i++)
        node->needs |= direct & bit(i) ? graph->nodes[i].needs : 0;

    const cl_event *list = count ? waits : NULL;
    if (kind == MARKER)
        assert_success(clEnqueueMarkerWithWaitList(queues[queue], count, list, &node->event));
    else if (kind == BARRIER)
        assert_success(clEnqueueBarrierWithWaitList(queues[queue], count, list, &node->event));
    else
        node->event = enqueue_task(queues[queue], run_node, node, count, list);
    graph->members[queue] |= bit(index);
    graph->barriers[queue] |= kind == BARRIER ? bit(index) : 0;
    graph->tasks |= kind > BARRIER ? bit(index) : 0;
}

static bool matches_the_model(const struct graph *graph)
{
    bool matches = !graph->was_early;
    for (unsigned i = GATES; i < NODES; i++) {
        bool should_fail = graph->nodes[i].needs & graph->failures;
        cl_int status = status_of(graph->nodes[i].event);
        matches &= should_fail ? status < 0 : status == CL_COMPLETE;
        matches &= (graph->have_run & bit(i)) == (should_fail ? 0 : graph->tasks & bit(i));
    }
    return matches;
}

static bool run_random_graph(const cl_command_queue *queues, uint64_t *seed)
{
    struct graph graph = {0};
    for (unsigned i = 1; i < GATES; i++)
        graph.failures |= random_below(seed, 4) == 0 ? bit(i) : 0;
    for (unsigned i = 0; i < GATES; i++)
        graph.nodes[i].event = create_user_event();
    for (unsigned i = 0; i < QUEUES; i++)
        assert_success(clEnqueueWaitForEvents(queues[i], 1, &graph.nodes[0].event));
    for (unsigned i = GATES; i < NODES; i++)
        add_command(&graph, i, queues, seed);
    for (unsigned i = 0, first = (unsigned)random_below(seed, GATES); i < GATES; i++) {
        unsigned gate = (first + i) % GATES;
        clSetUserEventStatus(graph.nodes[gate].event,
                             graph.failures & bit(gate) ? -1 : CL_COMPLETE);
    }
    clWaitForEvents(1, &graph.nodes[random_below(seed, NODES)].event);
    for (unsigned i = 0; i < QUEUES; i++)
        clFinish(queues[i]);
    bool matches = matches_the_model(&graph);
    for (unsigned i = 0; i < NODES; i++)
        clReleaseEvent(graph.nodes[i].event);
    return matches;
}

/* Like each function that a host runs, returns NULL if all is well. */
static void *run_random_graphs(void *seed)
{
    cl_command_queue queues[QUEUES];
    for (unsigned i = 0; i < QUEUES; i++)
        queues[i] = create_queue(i % 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
    bool matches = true;
    for (unsigned round = 0; round < 60; round++)
        matches &= run_random_graph(queues, seed);
    for (unsigned i = 0; i < QUEUES; i++)
        clReleaseCommandQueue(queues[i]);
    return matches ? NULL : seed;
}

static void run_on_hosts(void *(*run)(void *seed))
{
    pthread_t hosts[HOSTS];
    uint64_t seeds[HOSTS];
    for (unsigned i = 0; i < HOSTS; i++) {
        seeds[i] = i;
        assert_int_equal(pthread_create(&hosts[i], NULL, run, &seeds[i]), 0);
    }
    for (unsigned i = 0; i < HOSTS; i++) {
        void *failure;
        pthread_join(hosts[i], &failure);
        assert_null(failure);
    }
}

static void random_graphs_keep_their_order_and_spread_failures(void **state)
{
    (void)state;
    run_on_hosts(run_random_graphs);
}

enum { SHARED_ROUNDS = 1000 };
static unsigned unguarded_count;

static void count_unguarded(void *unused)
{
    (void)unused;
    unguarded_count++;
}

static void *use_the_shared_queue(void *seed)
{
    for (unsigned round = 0; round < SHARED_ROUNDS; round++) {
        cl_event event = enqueue_task(session.queue, count_unguarded, NULL, NO_WAIT_LIST);
        uint64_t choice = random_below(seed, 8);
        if (choice < 2) {
            choice ? clFinish(session.queue) : clWaitForEvents(1, &event);
            if (status_of(event) != CL_COMPLETE)
                return seed;
        }
        clReleaseEvent(event);
    }
    return NULL;
}

static void hosts_share_an_in_order_queue(void **state)
{
    (void)state;
    run_on_hosts(use_the_shared_queue);
    assert_success(clFinish(session.queue));
    assert_int_equal(unguarded_count, HOSTS * SHARED_ROUNDS);
}

#ifdef __SANITIZE_THREAD__
enum { CHAIN_LENGTH = 20000 };
#else
enum { CHAIN_LENGTH = 1000000 };
#endif

/* Returns what a chain of fills behind a user event leaves in a buffer. */
static cl_uint run_chain(cl_int gate_status, cl_uint length)
{
    cl_uint value = 0;
    cl_mem buffer = create_buffer(sizeof value, &value);
    cl_event gate = create_user_event();
    assert_success(clEnqueueWaitForEvents(session.queue, 1, &gate));
    for (cl_uint i = 1; i <= length; i++)
        assert_success(clEnqueueFillBuffer(session.queue, buffer, &i, sizeof i, 0, sizeof i,
                                           NO_WAIT_LIST, NULL));
    assert_success(clSetUserEventStatus(gate, gate_status));
    read_buffer(buffer, sizeof value, &value);
    release_events(1, &gate);
    assert_success(clReleaseMemObject(buffer));
    return value;
}

static void a_long_chain_runs_or_fails_without_recursion(void **state)
{
    (void)state;
    /* The number of threads makes no difference to a chain, so only one run has the long one. */
    cl_uint length =
        getenv("WEFT_THREADS") || getenv("OMP_NUM_THREADS") ? CHAIN_LENGTH / 20 : CHAIN_LENGTH;
    assert_int_equal(run_chain(CL_COMPLETE, length), length);
    assert_int_equal(run_chain(-1, length / 4), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_keep_their_order_and_spread_failures),
        cmocka_unit_test(hosts_share_an_in_order_queue),
        cmocka_unit_test(a_long_chain_runs_or_fails_without_recursion),
    };
    return cmocka_run_group_tests(tests, session_open, session_close);
}
