/* The system that kernels are made for. Its file in kernels/compiler/link defines this. */
#pragma once

#include <stdbool.h>

extern const struct system {
    const char *triple;                         /* all that follows the architecture */
    bool has_unwind_tables, has_frame_pointers; /* whether its convention demands them */
} target_system;
