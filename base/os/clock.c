#include "base/os/clock.h"

bool clock_has_passed(uint64_t deadline)
{
    return deadline == 0 || (deadline != NEVER && clock_nanoseconds() >= deadline);
}
