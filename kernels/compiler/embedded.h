/* Files that are built into the compiler, so that it needs none beside it. A zero byte follows
 * each. */
#pragma once

#include "base/message.h"

struct bytes embedded_builtins(void);    /* the builtin library's archive */
struct bytes embedded_base_header(void); /* Clang's opencl-c-base.h */
struct bytes embedded_prelude(void);     /* frontend/prelude.cl */
