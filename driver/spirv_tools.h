/* Khronos's SPIR-V validator and translator, as installed on this machine. */
#pragma once

#include <stdbool.h>

struct spirv_tools {
    bool are_installed; /* without both, the device takes no SPIR-V */
    const char *validator;
    const char *translator;
    unsigned newest_minor; /* modules of 1.0 up to this version translate */
    bool has_expect_assume;
};

/* The first call looks for them. */
const struct spirv_tools *spirv_tools(void);
