/* Khronos's SPIR-V validator and translator, as installed on this machine. */
#pragma once

#include <stdbool.h>

struct spirv_tools {
    bool are_installed;    /* without the translator, the device takes no SPIR-V */
    const char *validator; /* or NULL; it explains a failed translation */
    const char *translator;
    unsigned newest_minor; /* the device lists 1.0 up to this version */
    bool are_complete;     /* whether they take every SPIR-V extension that the device could list */
};

/* The first call looks for them. */
const struct spirv_tools *spirv_tools(void);
