/* A depth-first search over a module's functions and variables. Each body is read only once,
 * however many kernels share it. */
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/ir/intrinsics.h"
#include "kernels/compiler/library.h"
#include "kernels/compiler/shims/shims.h"
#include "weft/abi.h"
#include "weft/binary.h"

#include <stdlib.h>
#include <string.h>

struct node {
    LLVMValueRef global;
    struct list references;
    struct node *last_referrer; /* spares most repeated edges */
    struct reach own;
    const char *fault;  /* why it cannot be compiled, or NULL */
    const char *report; /* its name and its fault, once they are in the log */
    unsigned search;    /* the last one that came here, or 0 */
    bool is_read;
    bool is_acyclic;
    bool on_path;
};

struct reference_graph {
    struct arena arena;
    struct map nodes; /* by their globals */
    LLVMTargetDataRef layout;
    FILE *log;
    unsigned search;
};

static struct node *node_of(struct reference_graph *graph, LLVMValueRef global)
{
    struct node *node = map_get(&graph->nodes, global);
    if (node)
        return node;
    node = ARENA_NEW(&graph->arena, struct node, 1);
    node->global = global;
    map_put(&graph->arena, &graph->nodes, global, node);
    return node;
}

static void add_references(struct reference_graph *graph, struct node *from, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
        if (!operand || !LLVMIsAConstant(operand))
            continue;
        if (!LLVMIsAGlobalValue(operand)) {
            add_references(graph, from, operand);
            continue;
        }
        struct node *to = node_of(graph, operand);
        if (to->last_referrer == from)
            continue;
        to->last_referrer = from;
        list_append(&graph->arena, &from->references, to);
    }
}

/* What Clang's extensions allow, and the back end makes no code for. */
static const char *fault_of(LLVMTargetDataRef layout, LLVMValueRef instruction)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
    case LLVMCallBr:
        if (LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
            return "has inline assembly with instructions or labels, which is not supported";
        return NULL;
    case LLVMLoad:
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMIsAtomic(instruction) &&
                       LLVMSizeOfTypeInBits(layout, ir_access_type(instruction)) > 64
                   ? "has an atomic operation on more than 64 bits"
                   : NULL;
    case LLVMAlloca:
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))
                   ? NULL
                   : "has a private array whose length is not a constant";
    default:
        return NULL;
    }
}

static void read_instruction(struct reference_graph *graph, struct node *node,
                             LLVMValueRef instruction)
{
    add_references(graph, node, instruction);
    if (!node->fault)
        node->fault = fault_of(graph->layout, instruction);
    if (!LLVMIsAAllocaInst(instruction))
        return;
    LLVMTypeRef type = LLVMGetAllocatedType(instruction);
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind || LLVMGetTypeKind(type) == LLVMStructTypeKind)
        node->own.private_bytes += LLVMABISizeOfType(graph->layout, type);
}

/* Every builtin that can tell one local size from another has one of these words in its name:
 * get_local_id, get_num_groups, async_work_group_copy, sub_group_any, barrier and their kin. */
static uint64_t builtin_flags(const char *name)
{
    static const char *const enqueuing[] = {"__enqueue_kernel_", "__get_kernel_", "ocl_clkevent",
                                            "create_user_event", "get_default_queue"};
    for (size_t i = 0; i < COUNT_OF(enqueuing); i++)
        if (strstr(name, enqueuing[i]))
            return WEFT_KERNEL_ENQUEUES;
    if (strcasestr(name, "local") || strcasestr(name, "group") || strcasestr(name, "barrier"))
        return WEFT_KERNEL_OBSERVES_GROUPS;
    if (!strcmp(name, "__devicelib_assert_fail"))
        return WEFT_KERNEL_ASSERTS;
    if (strcasestr(name, "atom"))
        return WEFT_KERNEL_HAS_ATOMICS;
    return strcmp(name, "printf") ? 0 : WEFT_KERNEL_PRINTS;
}

static void read_declaration(struct node *node)
{
    const char *name = ir_name(node->global);
    if (LLVMIsAFunction(node->global) && shim_is_portable_intrinsic(node->global))
        return;
    node->own.flags = builtin_flags(name);
    node->own.shares = node->own.flags & WEFT_KERNEL_OBSERVES_GROUPS &&
                       (strstr(name, "sub_group") || !strstr(name, "get_"));
    bool is_lowered = intrinsic_named(name) == INTRINSIC_PRINTF ||
                      intrinsic_named(name) == INTRINSIC_SAMPLER_FROM_BITS;
    if (!is_lowered && !library_defines(name))
        node->fault = "is used but not defined";
}

static void read_node(struct reference_graph *graph, struct node *node)
{
    if (node->is_read)
        return;
    node->is_read = true;
    LLVMValueRef global = node->global;
    _Static_assert(WEFT_MOST_ALIGNMENT == 4096, "the message below names the limit");
    if (LLVMIsAGlobalVariable(global) && !LLVMIsGlobalConstant(global) &&
        LLVMGetAlignment(global) > WEFT_MOST_ALIGNMENT)
        node->fault = "has an alignment past the limit of 4096 bytes";
    if (LLVMIsDeclaration(global)) {
        read_declaration(node);
    } else if (LLVMIsAFunction(global)) {
        FOR_BODY(instruction, global)
            read_instruction(graph, node, instruction);
    } else if (ir_space(global) == SPACE_LOCAL) {
        node->own.flags = WEFT_KERNEL_OBSERVES_GROUPS;
        node->own.shares = true;
        node->own.local_bytes = LLVMABISizeOfType(graph->layout, LLVMGlobalGetValueType(global));
    } else {
        add_references(graph, node, global);
    }
}

static void report(struct reference_graph *graph, struct node *node)
{
    static const char kernel_body[] = "__clang_ocl_kern_imp_";
    const char *symbol = ir_name(node->global);
    if (!strncmp(symbol, kernel_body, strlen(kernel_body)))
        symbol += strlen(kernel_body);
    char *name = shim_demangle(symbol);
    node->report = arena_format(&graph->arena, "'%s' %s", name, node->fault);
    fprintf(graph->log, "error: %s\n", node->report);
    free(name);
}

static void visit(struct reference_graph *graph, struct node *node, struct reach *reach)
{
    if (node->search == graph->search)
        return;
    read_node(graph, node);
    node->search = graph->search;
    reach->flags |= node->own.flags;
    reach->shares |= node->own.shares;
    reach->local_bytes += node->own.local_bytes;
    reach->private_bytes += node->own.private_bytes;
    if (node->fault && !node->report)
        report(graph, node);
    if (!reach->fault)
        reach->fault = node->report;
    FOR_EACH(struct node *, next, node->references)
        visit(graph, next, reach);
}

static LLVMValueRef find_cycle(struct reference_graph *graph, struct node *node)
{
    if (node->on_path || node->is_acyclic)
        return node->on_path ? LLVMIsAFunction(node->global) : NULL;
    read_node(graph, node);
    LLVMValueRef found = NULL;
    node->on_path = true;
    for (unsigned i = 0; i < node->references.count && !found; i++)
        found = find_cycle(graph, node->references.items[i]);
    node->on_path = false;
    node->is_acyclic = !found;
    return found;
}

LLVMValueRef reach_find_recursion(struct reference_graph *graph, LLVMValueRef root)
{
    return find_cycle(graph, node_of(graph, root));
}

void reach_refuse(struct reference_graph *graph, LLVMValueRef global, const char *fault)
{
    struct node *node = node_of(graph, global);
    read_node(graph, node);
    node->fault = fault;
    node->is_acyclic = true;
}

struct reach reach_of(struct reference_graph *graph, LLVMValueRef root)
{
    struct reach reach = {0};
    graph->search++;
    visit(graph, node_of(graph, root), &reach);
    return reach;
}

struct reference_graph *reference_graph_create(LLVMModuleRef module, FILE *log)
{
    struct arena arena = {0};
    struct reference_graph *graph = ARENA_NEW(&arena, struct reference_graph, 1);
    *graph = (struct reference_graph){arena, .layout = LLVMGetModuleDataLayout(module), .log = log};
    return graph;
}

void reference_graph_destroy(struct reference_graph *graph)
{
    struct arena arena = graph->arena; /* which holds the graph too */
    arena_finish(&arena);
}
