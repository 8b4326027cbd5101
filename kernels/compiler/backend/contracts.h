/* What each stage leaves. A function returns NULL if that holds, and otherwise what is wrong. */
#pragma once

#include "kernels/compiler/backend/state/kernel.h"

/* One item function holds all that needs the work-item's context. Of the library's intrinsics only
 * barriers, sub-group operations and natives are left. */
const char *check_lowered(struct kernel *kernel);
/* Unless the kernel is scalar, no arithmetic has a vector type, and no hint is left. */
const char *check_simplified(struct kernel *kernel);
/* Regions have replaced the item function. They have no barrier, and keep no variable on the stack.
 */
const char *check_regions(struct kernel *kernel);
/* Each region has a reason to be scalar, or else a source whose flow is that of its function. */
const char *check_prepared(struct kernel *kernel);
/* Each region has a reason to be scalar, or else a tile of several lanes within the limits. */
const char *check_planned(struct kernel *kernel);
/* Each region with a vector tile has a fast or a masked body, and none has a source. No intrinsic
 * is left but a debugger's marks. */
const char *check_widened(struct kernel *kernel);
/* The work-group function and its description exist, and the IR is valid. LLVM's passes trust their
 * input, so this contract is checked even outside tests. */
const char *check_assembled(struct kernel *kernel);
/* The regions are inlined into the work-group function, and no intrinsic is left. */
const char *check_finished(struct kernel *kernel);

/* Likewise, for what every pass leaves. */
const char *check_ir(struct kernel *kernel);
