#include "kernels/compiler/backend/analysis/objects.h"

#include "kernels/compiler/ir/bridge.h"
#include "weft/image.h"

#include <stddef.h>

static bool is_parameter(LLVMValueRef value, enum parameter parameter)
{
    LLVMValueRef function = LLVMIsAArgument(value) ? LLVMGetParamParent(value) : NULL;
    return function && intrinsic_is(function, INTRINSIC_ITEM) &&
           value == LLVMGetParam(function, parameter);
}

int loaded_argument(const struct kernel *kernel, LLVMValueRef value, unsigned kinds)
{
    int64_t offset;
    if (!LLVMIsALoadInst(value) ||
        !is_parameter(bridge_strip_constant_offset(kernel->ir.layout, ir_address(value), &offset),
                      PARAMETER_ARGUMENTS))
        return -1;
    /* An empty structure has the offset of the argument after it. */
    const struct weft_variant_argument *arguments = kernel->request->arguments;
    int index = (int)kernel->request->argument_count - 1;
    while (index >= 0 &&
           (arguments[index].offset != offset || !(kinds >> arguments[index].kind & 1)))
        index--;
    return index;
}

int object_argument(const struct kernel *kernel, LLVMValueRef value)
{
    _Static_assert(offsetof(struct weft_image, data) == 0, "an image starts with its address");
    return loaded_argument(kernel, value, 1 << WEFT_ARGUMENT_POINTER | 1 << WEFT_ARGUMENT_IMAGE);
}

LLVMValueRef only_object(LLVMValueRef pointer)
{
    LLVMValueRef objects[BRIDGE_MOST];
    return bridge_underlying_objects(pointer, objects) == 1 ? objects[0] : NULL;
}

uint64_t object_bytes(const struct kernel *kernel, LLVMValueRef object)
{
    if (LLVMIsAGlobalVariable(object))
        return ir_bytes(&kernel->ir, LLVMGlobalGetValueType(object));
    int index = object_argument(kernel, object);
    if (index < 0 || index >= MOST_BOUND_ARGUMENTS)
        return 0;
    const struct weft_variant_argument *argument = &kernel->request->arguments[index];
    return argument->kind == WEFT_ARGUMENT_POINTER && argument->is_constant ? argument->constant
                                                                            : 0;
}

void bind_object_bytes(struct kernel *kernel, LLVMValueRef object)
{
    int index = object_argument(kernel, object);
    if (index >= 0)
        kernel->facts.bound_arguments |= UINT64_C(1) << index;
}

typedef bool object_test(const struct kernel *kernel, LLVMValueRef object);

static bool all_objects(LLVMValueRef pointer, object_test *test, const struct kernel *kernel)
{
    LLVMValueRef objects[BRIDGE_MOST];
    unsigned count = bridge_underlying_objects(pointer, objects);
    for (unsigned i = 0; i < count; i++)
        if (!test(kernel, objects[i]))
            return false;
    return count > 0;
}

bool points_into_parameter(LLVMValueRef pointer, enum parameter parameter)
{
    return is_parameter(only_object(pointer), parameter);
}

bool points_into_local_memory(LLVMValueRef pointer)
{
    return ir_space(pointer) == SPACE_LOCAL ||
           points_into_parameter(pointer, PARAMETER_LOCAL_MEMORY);
}

static bool is_private(const struct kernel *unused, LLVMValueRef object)
{
    (void)unused;
    return LLVMIsAAllocaInst(object) || is_parameter(object, PARAMETER_ARENA);
}

bool points_into_private_memory(LLVMValueRef pointer)
{
    return all_objects(pointer, is_private, NULL);
}

bool is_compact_object(const struct kernel *kernel, LLVMValueRef object)
{
    return is_private(NULL, object) || is_parameter(object, PARAMETER_LOCAL_MEMORY) ||
           is_parameter(object, PARAMETER_ARGUMENTS) || LLVMIsAGlobalVariable(object) ||
           (kernel_has_flag(kernel, WEFT_VARIANT_COMPACT) && object_argument(kernel, object) >= 0);
}

bool points_into_compact_object(const struct kernel *kernel, LLVMValueRef pointer)
{
    return ir_space(pointer) == SPACE_LOCAL || all_objects(pointer, is_compact_object, kernel);
}

static bool is_known(const struct kernel *kernel, LLVMValueRef object)
{
    return LLVMIsAAllocaInst(object) || LLVMIsAArgument(object) || LLVMIsAGlobalVariable(object) ||
           LLVMIsNull(object) || object_argument(kernel, object) >= 0;
}

bool points_into_known_object(const struct kernel *kernel, LLVMValueRef pointer)
{
    return ir_space(pointer) == SPACE_PRIVATE || ir_space(pointer) == SPACE_LOCAL ||
           all_objects(pointer, is_known, kernel);
}
