/* The extensions that the platform and the device report, and the two forms that such lists take.
 */
#pragma once

#include "icd/info.h"

/* As names with versions, and as names with spaces between them. */
cl_int extensions_info(struct info info);
cl_int extension_names_info(struct info info);

/* The second form of any list. */
cl_int info_joined_names(struct info info, const cl_name_version *list, size_t count,
                         char separator);

#define NAME_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
