/* Machine code for one kernel of a binary, compiled or found in the cache, and loaded. */
#pragma once

#include "driver/program/binary.h"
#include "weft/variant.h"

struct machine_code {
    struct shared_object *object;
    struct weft_code code;
    struct digest key;       /* in the cache */
    bool is_quick;           /* see tuning_quick_rounds() */
    atomic_uint correction;  /* the scheduler's, of the code's guess at its time */
    uint64_t nanoseconds;    /* that it took to compile */
    uint64_t variable_bytes; /* of the block, if this is an initializer */
    struct buffer variables; /* and what lies in it: enum weft_variable_tag */
};

enum machine_code_source { FROM_CACHE_OR_COMPILER, FROM_CACHE_ONLY };

/* A NULL `function` asks for the initializer of the binary's variables. `variant` needs only what
 * depends on the launch. A failure is reported to `context`. Hold no lock, and see loader.h. */
cl_int machine_code_init(struct machine_code *machine_code, cl_context context,
                         const struct binary *binary, const struct function *function,
                         struct weft_variant variant, struct bytes arguments);

/* The two halves of machine_code_init(), for optional code: a failure is not reported. The
 * caller finishes `compilation`. */
struct compilation;
bool machine_code_compile(struct compilation *compilation, const struct function *function,
                          struct weft_variant variant, struct bytes arguments,
                          enum machine_code_source source);
bool machine_code_load(struct machine_code *machine_code, const struct compilation *compilation);

/* Compiles a kernel only for the report, which is the log of `compilation`. The caller finishes
 * that. */
bool machine_code_explain(struct compilation *compilation, const struct function *function,
                          struct weft_variant variant, struct bytes arguments);

/* Any thread may call it. */
void machine_code_finish(struct machine_code *machine_code);
