/* What a running kernel can ask of the driver. Both C and OpenCL C read this file. Like the rest of
 * the work-group ABI, it may change with any build. */
#pragma once

#include "weft/word.h"

/* A request has up to four operands and a result, all of 64 bits. */
enum weft_service {
    WEFT_SERVICE_FAIL_ASSERTION, /* a struct weft_assertion; it does not return */

    /* The first two operands are a struct weft_pipe and an enum weft_pipe_end. */
    WEFT_SERVICE_MOVE_PACKET,   /* a packet and its size; gives 0 or -1 */
    WEFT_SERVICE_RESERVE,       /* a count of packets; gives a reservation or WEFT_NO_HANDLE */
    WEFT_SERVICE_COMMIT,        /* a reservation */
    WEFT_SERVICE_COUNT_PACKETS, /* gives the number that can be read */

    WEFT_SERVICE_ENQUEUE,        /* a struct weft_enqueue; gives enqueue_kernel's result */
    WEFT_SERVICE_DEFAULT_QUEUE,  /* gives it, or 0 */
    WEFT_SERVICE_GROUP_LIMIT,    /* a block's number; gives the size of its largest work-group */
    WEFT_SERVICE_SUB_GROUP_SIZE, /* likewise */
    WEFT_SERVICE_CREATE_EVENT,   /* gives a user event, or WEFT_NO_HANDLE */
    /* The first operand is an event. */
    WEFT_SERVICE_IS_EVENT,
    WEFT_SERVICE_RETAIN_EVENT,
    WEFT_SERVICE_RELEASE_EVENT,
    WEFT_SERVICE_SET_EVENT,     /* a status */
    WEFT_SERVICE_PROFILE_EVENT, /* where two durations go */
};

/* The bits of CLK_NULL_EVENT and CLK_NULL_RESERVE_ID. */
#define WEFT_NO_HANDLE (~(weft_word)0)

/* The number of no block, with which enqueue_marker asks. */
#define WEFT_MARKER (~(weft_word)0)

enum weft_pipe_end { WEFT_PIPE_READ, WEFT_PIPE_WRITE };

/* What kernels see of a pipe: a ring of packets. A reservation has the index of its first packet in
 * its upper half, and their count in the lower. */
struct weft_pipe {
    char *packets;
    unsigned int capacity, packet_bytes;
};

/* Laid out as ndrange_t. A local size of 0 is the driver's to choose. */
struct weft_given_range {
    unsigned int dimensions;
    weft_word offset[3], global_size[3], local_size[3];
};

struct weft_enqueue {
    const void *queue;
    weft_word wait_count;
    const weft_word *wait_list;
    weft_word *event; /* or NULL */
    weft_word block;  /* its place among the program's blocks */
    const struct weft_given_range *range;
    const void *literal; /* the block's captured values */
    weft_word local_count;
    const weft_word *local_bytes;
};

struct weft_assertion {
    const char *expression, *file, *function; /* any may be NULL */
    weft_word line;
    weft_word global_id[3], local_id[3];
};
