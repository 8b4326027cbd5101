/* The shadow memory in which checked code finds races on global memory (weft/check.h). */
#pragma once

#include "driver/commands/check.h"

/* Gives a run the cells that its code needs, and its stamps. Returns false when out of memory. */
bool check_take_cells(struct checked_launch *launch);
void check_give_back_cells(struct checked_launch *launch);
