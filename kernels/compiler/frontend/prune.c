/* Takes from an executable what its kernels have no use for. Programs that include a library of
 * their own bring thousands of functions, and the binary is hashed, stored and read again for each
 * variant. */
#include "kernels/compiler/frontend/frontend.h"
#include "kernels/compiler/ir/bridge.h"

/* A value that is copied more often than this counts as used. It also ends the search in cycles. */
enum { MOST_STEPS = 256 };

static bool is_unused(LLVMValueRef value, unsigned *steps);

static bool is_unused_variable(LLVMValueRef variable, unsigned *steps)
{
    FOR_USERS(user, variable) {
        bool is_written = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != variable;
        if (!is_written && !ir_calls(user, "llvm.lifetime.") &&
            !(LLVMIsALoadInst(user) && is_unused(user, steps)))
            return false;
    }
    return true;
}

static bool is_unused_argument(LLVMValueRef call, LLVMUseRef use, unsigned *steps)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee || LLVMIsDeclaration(callee) ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        return false;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        if (LLVMGetOperandUse(call, i) == use)
            return is_unused(LLVMGetParam(callee, i), steps);
    return false;
}

static bool leads_nowhere(LLVMValueRef value, LLVMUseRef use, unsigned *steps)
{
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user)) {
        LLVMValueRef place = LLVMGetOperand(user, 1);
        return place != value && LLVMIsAAllocaInst(place) && is_unused_variable(place, steps);
    }
    if (LLVMIsACallInst(user))
        return is_unused_argument(user, use, steps);
    return LLVMIsACastInst(user) && is_unused(user, steps);
}

/* Whether a value is only converted, put in variables and passed on. */
static bool is_unused(LLVMValueRef value, unsigned *steps)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (++*steps > MOST_STEPS || !leads_nowhere(value, use, steps))
            return false;
    return true;
}

/* A kernel that asks about its group is held to the host's local size, which may be 1. Generated
 * kernels often ask and ignore the answer. */
static void drop_unused_queries(LLVMModuleRef module)
{
    static const char *const queries[] = {"_Z12get_local_idj", "_Z14get_local_sizej",
                                          "_Z12get_group_idj", "_Z14get_num_groupsj"};
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        LLVMValueRef query = LLVMGetNamedFunction(module, queries[i]);
        if (!query || !LLVMIsDeclaration(query))
            continue;
        FOR_USERS(call, query)
            if (LLVMIsACallInst(call) && LLVMGetCalledValue(call) == query &&
                is_unused(call, &(unsigned){0}))
                ir_replace(call, LLVMConstNull(LLVMTypeOf(call)));
    }
}

bool prune_executable(struct job *job, LLVMModuleRef module)
{
    struct list roots = {0};
    FOR_FUNCTIONS(function, module)
        if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv)
            list_append(&job->arena, &roots, function);
    FOR_GLOBALS(global, module)
        list_append(&job->arena, &roots, global);
    IR_FOR(LLVMValueRef, alias, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias)
    list_append(&job->arena, &roots, alias);
    bool loaded = bridge_load_reachable(module, (const LLVMValueRef *)roots.items, roots.count);
    if (loaded)
        drop_unused_queries(module);
    return loaded;
}
