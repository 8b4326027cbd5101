#include "kernels/compiler/ir/intrinsics.h"

#include <stdlib.h>
#include <string.h>

#define ID_ATTRIBUTE "weft-intrinsic"
#define ROW(id, symbol, traits) [INTRINSIC_##id] = {symbol, traits},

static const struct {
    const char *name;
    unsigned traits;
} table[INTRINSIC_COUNT] = {INTRINSICS(ROW)};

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
    ir_add_attribute(function, "nounwind");
    if (traits & (TRAIT_PURE | TRAIT_REPORTS)) {
        ir_add_attribute(function, "willreturn");
        ir_set_attribute(function, LLVMAttributeFunctionIndex, "memory",
                         traits & TRAIT_PURE ? TOUCHES_NO_MEMORY : TOUCHES_INACCESSIBLE_MEMORY);
    }
    if (traits & TRAIT_CONVERGENT)
        ir_add_attribute(function, "convergent");
    if (traits & TRAIT_NATIVE)
        ir_add_attribute(function, "speculatable");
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
