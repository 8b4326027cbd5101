/* The back end: one kernel of a front-end module in, an object file out. */
#pragma once

#include "kernels/compiler/backend/state/request.h"
#include "kernels/compiler/backend/target/target.h"

#include <llvm-c/Types.h>

/* Leaves `module`, which may be lazily loaded, as the last pass did, and makes a relocatable object
 * of it unless `object` is NULL. Returns success, and in either case a message to free: how the
 * kernel runs, or why it failed. */
bool backend_compile(LLVMModuleRef module, const struct backend_request *request,
                     LLVMMemoryBufferRef *object, char **message);

struct pass_description {
    const char *name, *stage;
    bool is_optional;
};

/* Returns false past the end of the table. A pass may stand in it several times. */
bool backend_describe_pass(unsigned index, struct pass_description *description);
/* Reads a list such as "verify,time,no-add_prefetches". Returns NULL, or where a bad word starts.
 */
const char *backend_parse_pass_options(const char *text, struct pass_options *options);
