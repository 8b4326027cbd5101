#include "driver/code/loader.h"

#include "base/os/lock.h"
#include "base/os/shared_object.h"
#include "base/os/thread.h"

#include <stdlib.h>

static struct mutex door;
static atomic_uint inside;
static _Atomic uint64_t stuck_at; /* written under `door`, before `inside` leaves 0 */

bool loader_is_stuck(void)
{
    return inside && clock_has_passed(stuck_at);
}

static void close_door(void)
{
    mutex_lock(&door);
    while (inside && !loader_is_stuck())
        thread_yield();
}

static void open_door(void)
{
    mutex_unlock(&door);
}

static void open_door_in_child(void)
{
    inside = 0;
    open_door();
}

__attribute__((constructor)) static void prepare_for_fork(void)
{
    watch_for_fork(close_door, open_door, open_door_in_child);
}

void loader_enter(void)
{
    mutex_lock(&door);
    if (!inside)
        stuck_at = clock_nanoseconds() + LOADER_PATIENCE;
    inside++;
    open_door();
}

void loader_leave(void)
{
    inside--;
}

void loader_pass(void)
{
    loader_enter();
    free(shared_object_path_of(&door));
    loader_leave();
}
