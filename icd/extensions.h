/* The extensions that the platform and the device report. */
#pragma once

#include "icd/info.h"

/* As names with versions, and as names with spaces between them. */
cl_int extensions_info(struct info info);
cl_int extension_names_info(struct info info);
