/* What a kernel can reach through calls and references, and whether all of that can be compiled. */
#pragma once

#include "kernels/compiler/ir/ir.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct reach {
    uint64_t flags; /* enum weft_kernel_flag */
    uint64_t local_bytes;
    uint64_t private_bytes;
};

struct reference_graph *reference_graph_create(LLVMModuleRef module, FILE *log);
void reference_graph_destroy(struct reference_graph *graph);

/* A function that `root` reaches and that reaches itself, or NULL. */
LLVMValueRef reach_find_recursion(struct reference_graph *graph, LLVMValueRef root);

/* Logs that a function or a variable has a fault, such as "is too large". */
void reach_refuse(struct reference_graph *graph, LLVMValueRef global, const char *fault);

/* Fails, with a line in the log, on an undefined symbol or on what the back end cannot compile. */
bool reach_of(struct reference_graph *graph, LLVMValueRef root, struct reach *reach);
