#include "kernels/compiler/ir/intrinsics.h"

#include <stdlib.h>
#include <string.h>

#define ID_ATTRIBUTE "weft-intrinsic"
#define SUB_GROUP_OPERATION (TRAIT_CONVERGENT | TRAIT_SUB_GROUP)

static const struct {
    const char *name;
    unsigned traits;
} table[INTRINSIC_COUNT] = {
    [INTRINSIC_RELAXED_MATH] = {"__weft_relaxed_math", TRAIT_PURE},
    [INTRINSIC_MAY_YIELD] = {"__weft_may_yield", TRAIT_PURE},
    [INTRINSIC_HAS_FMA] = {"__weft_has_fma", TRAIT_PURE},
    [INTRINSIC_HAS_ROOT_ESTIMATE] = {"__weft_has_root_estimate", TRAIT_PURE},
    [INTRINSIC_SUB_GROUP_SIZE] = {"__weft_sub_group_size", TRAIT_PURE},
    [INTRINSIC_ROOT_ESTIMATE] = {"__weft_root_estimate", TRAIT_PURE | TRAIT_NATIVE},
    [INTRINSIC_DIMENSIONS] = {"__weft_dimensions", TRAIT_PURE},
    [INTRINSIC_GLOBAL_ID] = {"__weft_global_id", TRAIT_PURE},
    [INTRINSIC_GLOBAL_OFFSET] = {"__weft_global_offset", TRAIT_PURE},
    [INTRINSIC_GLOBAL_SIZE] = {"__weft_global_size", TRAIT_PURE},
    [INTRINSIC_GROUP_ID] = {"__weft_group_id", TRAIT_PURE},
    [INTRINSIC_GROUP_COUNT] = {"__weft_group_count", TRAIT_PURE},
    [INTRINSIC_LOCAL_ID] = {"__weft_local_id", TRAIT_PURE},
    [INTRINSIC_LOCAL_SIZE] = {"__weft_local_size", TRAIT_PURE},
    [INTRINSIC_ENQUEUED_LOCAL_SIZE] = {"__weft_enqueued_local_size", TRAIT_PURE},
    [INTRINSIC_BARRIER] = {"__weft_barrier", TRAIT_CONVERGENT},
    [INTRINSIC_GROUP_SCRATCH] = {"__weft_group_scratch", TRAIT_PURE},
    [INTRINSIC_IS_LOCAL] = {"__weft_is_local", TRAIT_PURE},
    [INTRINSIC_IS_PRIVATE] = {"__weft_is_private", TRAIT_PURE},
    [INTRINSIC_SERVE] = {"__weft_serve", 0},
    [INTRINSIC_IMAGE] = {"__weft_image", TRAIT_PURE | TRAIT_OVERLOADED},
    [INTRINSIC_SAMPLER_BITS] = {"__weft_sampler", TRAIT_PURE},
    [INTRINSIC_CHECK_TEXEL] = {"__weft_check_texel", 0},
    [INTRINSIC_SUB_GROUP_BALLOT] = {"__weft_sub_group_ballot", SUB_GROUP_OPERATION},
    [INTRINSIC_SUB_GROUP_SHUFFLE] = {"__weft_sub_group_shuffle",
                                     SUB_GROUP_OPERATION | TRAIT_OVERLOADED},
    [INTRINSIC_SUB_GROUP_REDUCE] = {"__weft_sub_group_reduce",
                                    SUB_GROUP_OPERATION | TRAIT_OVERLOADED},
    [INTRINSIC_SUB_GROUP_SCAN] = {"__weft_sub_group_scan", SUB_GROUP_OPERATION | TRAIT_OVERLOADED},
    [INTRINSIC_SAMPLER_FROM_BITS] = {"__translate_sampler_initializer", 0},
    [INTRINSIC_PRINTF] = {"printf", 0},
    [INTRINSIC_LOCAL_OBJECT] = {"weft.local_object", TRAIT_PURE},
    [INTRINSIC_VARIABLE] = {"weft.variable", TRAIT_PURE},
    [INTRINSIC_CHECK] = {"weft.check", TRAIT_REPORTS},
    [INTRINSIC_LANES_MAY_MEET] = {"weft.lanes_may_meet", TRAIT_REPORTS},
    [INTRINSIC_MARK] = {"weft.mark", 0},
    [INTRINSIC_YIELD] = {"weft.yield", 0},
    [INTRINSIC_SAME_TRIPS] = {"weft.same_trips", TRAIT_REPORTS},
    [INTRINSIC_LOCKSTEP] = {"weft.lockstep", TRAIT_CONVERGENT},
    [INTRINSIC_DOT] = {"weft.dot", TRAIT_PURE | TRAIT_NATIVE},
    [INTRINSIC_ITEM] = {"weft.item", 0},
    [INTRINSIC_CAS_LOOP] = {"weft.cas_loop", 0},
    [INTRINSIC_MATH] = {"weft.math", 0},
};

/* A mangled symbol is _Z, the length of its name, the name and its parameters. */
static enum intrinsic look_up(const char *symbol, enum intrinsic end)
{
    bool is_mangled = !strncmp(symbol, "_Z", 2);
    char *name = (char *)symbol;
    size_t length = is_mangled ? strtoul(symbol + 2, &name, 10) : strlen(symbol);
    for (enum intrinsic id = INTRINSIC_NONE + 1; id < end; id++)
        if (is_mangled == !!(table[id].traits & TRAIT_OVERLOADED) &&
            length == strlen(table[id].name) && !strncmp(name, table[id].name, length))
            return id;
    return INTRINSIC_NONE;
}

enum intrinsic intrinsic_named(const char *symbol)
{
    return look_up(symbol, FIRST_PASS_INTRINSIC);
}

static void set_id(LLVMValueRef function, enum intrinsic intrinsic)
{
    const char digits[] = {(char)('0' + intrinsic / 10), (char)('0' + intrinsic % 10)};
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(function)),
                                                      ID_ATTRIBUTE, strlen(ID_ATTRIBUTE), digits,
                                                      sizeof digits));
}

void intrinsics_identify(LLVMModuleRef module, bool has_been_lowered)
{
    FOR_FUNCTIONS(function, module) {
        enum intrinsic id = has_been_lowered ? look_up(ir_name(function), INTRINSIC_COUNT)
                            : LLVMIsDeclaration(function) ? intrinsic_named(ir_name(function))
                                                          : INTRINSIC_NONE;
        if (id)
            set_id(function, id);
    }
}

void intrinsic_assign(LLVMValueRef function, enum intrinsic intrinsic)
{
    LLVMSetValueName2(function, table[intrinsic].name, strlen(table[intrinsic].name));
    set_id(function, intrinsic);
}

enum intrinsic intrinsic_of(LLVMValueRef value)
{
    LLVMValueRef function = LLVMIsACallInst(value) ? LLVMGetCalledValue(value) : value;
    LLVMAttributeRef id = LLVMIsAFunction(function)
                              ? LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                              ID_ATTRIBUTE, strlen(ID_ATTRIBUTE))
                              : NULL;
    unsigned length = 0;
    const char *digits = id ? LLVMGetStringAttributeValue(id, &length) : NULL;
    return length == 2 ? 10 * (digits[0] - '0') + digits[1] - '0' : INTRINSIC_NONE;
}

bool intrinsic_has(LLVMValueRef value, enum intrinsic_trait trait)
{
    return table[intrinsic_of(value)].traits & trait;
}

LLVMValueRef intrinsic_find(LLVMModuleRef module, enum intrinsic intrinsic)
{
    FOR_FUNCTIONS(function, module)
        if (intrinsic_is(function, intrinsic))
            return function;
    return NULL;
}

bool intrinsic_is_used(LLVMModuleRef module, enum intrinsic intrinsic)
{
    FOR_FUNCTIONS(function, module)
        if (intrinsic_is(function, intrinsic) && LLVMGetFirstUse(function))
            return true;
    return false;
}

static LLVMValueRef declare(struct ir *ir, enum intrinsic intrinsic, LLVMTypeRef type)
{
    enum { TOUCHES_NO_MEMORY = 0, TOUCHES_INACCESSIBLE_MEMORY = 3 << 2 };
    unsigned traits = table[intrinsic].traits;
    LLVMValueRef function = LLVMAddFunction(ir->module, "", type);
    intrinsic_assign(function, intrinsic);
    ir_add_attribute(ir, function, "nounwind");
    if (traits & (TRAIT_PURE | TRAIT_REPORTS)) {
        ir_add_attribute(ir, function, "willreturn");
        LLVMAddAttributeAtIndex(
            function, LLVMAttributeFunctionIndex,
            ir_attribute(ir, "memory",
                         traits & TRAIT_PURE ? TOUCHES_NO_MEMORY : TOUCHES_INACCESSIBLE_MEMORY));
    }
    if (traits & TRAIT_CONVERGENT)
        ir_add_attribute(ir, function, "convergent");
    if (traits & TRAIT_NATIVE)
        ir_add_attribute(ir, function, "speculatable");
    return function;
}

LLVMValueRef intrinsic_call(struct ir *ir, enum intrinsic intrinsic, LLVMTypeRef result,
                            unsigned fixed, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function = intrinsic_find(ir->module, intrinsic);
    if (!function) {
        LLVMTypeRef types[fixed + 1];
        for (unsigned i = 0; i < fixed; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = declare(ir, intrinsic, LLVMFunctionType(result, types, fixed, fixed < count));
    }
    return ir_call(ir, function, arguments, count);
}

LLVMValueRef intrinsic_local_object(struct ir *ir, LLVMValueRef offset)
{
    return intrinsic_call(ir, INTRINSIC_LOCAL_OBJECT,
                          LLVMPointerTypeInContext(ir->context, SPACE_LOCAL), 1, VALUES(offset));
}
