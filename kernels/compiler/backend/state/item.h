/* The item function, which is the kernel as one work-item runs it. The regions, and the bodies of
 * vector code that are made from them, have the same parameters, with the ids of their first
 * work-item. */
#pragma once

enum parameter {
    PARAMETER_ARGUMENTS,
    PARAMETER_RANGE,
    PARAMETER_CONTEXT,
    PARAMETER_LOCAL_MEMORY,
    PARAMETER_ARENA,     /* the block of private memory that the work-item has a lane of */
    PARAMETER_STATE_IN,  /* what the whole group kept at the last barrier */
    PARAMETER_STATE_OUT, /* and what it keeps at the next: first of all, that barrier's number */
    PARAMETER_NEXT_TURN, /* an i32 that a tile lowers to the turn that it waits for */
    PARAMETER_FAILED_GUARDS, /* counts work-items, for weft_context */
    PARAMETER_RESUME,        /* the last barrier's number, or 0 at the start */
    PARAMETER_BLOCK_WIDTH,   /* lanes in a block of private memory; a constant once inlined */
    PARAMETER_LANE,
    PARAMETER_REMAINING, /* work-items from this one to the end of its row */
    PARAMETER_TURN,      /* 0 at a region's start, and then that of the tiles which resume */
    PARAMETER_GROUP_ID,
    PARAMETER_LOCAL_SIZE = PARAMETER_GROUP_ID + 3,
    PARAMETER_LOCAL_ID = PARAMETER_LOCAL_SIZE + 3,
    PARAMETER_GLOBAL_ID = PARAMETER_LOCAL_ID + 3,
    PARAMETER_COUNT = PARAMETER_GLOBAL_ID + 3,
};

enum { TURN_FINISHED = -1 };

/* Marks a store that keeps a value across a barrier. */
#define SAVE_METADATA "weft.save"
/* Marks a load that brings such a value back, in a kernel that is being explained. */
#define RESTORE_METADATA "weft.restore"
/* Marks an access to interleaved private memory, where even a lane past the end of a row has room.
 */
#define INTERLEAVED_METADATA "weft.interleaved"
/* Marks a branch at which the lanes of a tile nearly always agree, though its condition varies. */
#define AGREED_METADATA "weft.agreed"
/* Marks a store that may be repeated, although what it writes has been read. */
#define REPEATABLE_METADATA "weft.repeatable"
/* Marks a prefetch that is for all lines between the lanes' addresses, however far apart. */
#define STREAM_METADATA "weft.stream"
