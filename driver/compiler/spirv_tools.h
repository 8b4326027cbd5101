/* Khronos's SPIR-V validator and translator, as installed on this machine. */
#pragma once

#include <stdbool.h>

struct spirv_tools {
    bool are_installed;    /* without the translator, the device takes no SPIR-V */
    const char *validator; /* or NULL; it explains a failed translation */
    const char *translator;
    bool are_complete; /* whether they take SPIR-V 1.4, and each extension that can be listed */
};

/* The first call looks for them. */
const struct spirv_tools *spirv_tools(void);

/* OpenCL 3.1 requires SPIR-V 1.4. Without it the platform is 3.0. */
static inline bool has_opencl_3_1(void)
{
    return spirv_tools()->are_complete;
}
