/* Runs traps that were compiled for AArch64 under QEMU, all in one process of guest.c. */
#pragma once

#include "base/message.h"
#include "traps.h"
#include "weft/abi.h"

/* With no local size, the whole range is one group. */
struct weft_range emulator_range(const struct trap *trap);

void emulator_add(const struct trap *trap, enum arguments arguments, struct bytes shared_object);

/* Runs what was added on a CPU of QEMU's, and compares it with the host's results. Skips the test
 * without QEMU. */
void emulator_check(const char *cpu);
