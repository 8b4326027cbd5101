/* The objects that checked pointers start from: their names, and how far they reach. */
#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/backend/check/check.h"
#include "kernels/compiler/ir/bridge.h"

#include <string.h>

/* Clang names a kernel's local and constant variables KERNEL.NAME. */
static const char *name_of_global(const char *name)
{
    if (*name == '.' || !strncmp(name, "__const.", strlen("__const.")))
        return "";
    return strchr(name, '.') ? strchr(name, '.') + 1 : name;
}

const struct placed_variable *variable_of(const struct kernel *kernel, LLVMValueRef root)
{
    bool is_local = intrinsic_is(root, INTRINSIC_LOCAL_OBJECT);
    int64_t offset;
    if ((!is_local && !intrinsic_is(root, INTRINSIC_VARIABLE)) ||
        !ir_is_constant(LLVMGetOperand(root, 0), &offset))
        return NULL;
    FOR_EACH(const struct placed_variable *, variable, kernel->memory.placed_variables)
        if (variable->offset == (uint64_t)offset && variable->bytes &&
            (variable->space == SPACE_LOCAL) == is_local)
            return variable;
    return NULL;
}

int argument_of(const struct kernel *kernel, LLVMValueRef root)
{
    if (intrinsic_is(root, INTRINSIC_LOCAL_OBJECT))
        root = LLVMGetOperand(root, 0);
    while (ir_opcode(root) == LLVMAdd || ir_opcode(root) == LLVMAnd)
        root = LLVMGetOperand(root, 0);
    return loaded_argument(kernel, root, 1 << WEFT_ARGUMENT_POINTER | 1 << WEFT_ARGUMENT_LOCAL);
}

bool is_known_object(const struct checker *checker, LLVMValueRef root)
{
    return (LLVMIsAAllocaInst(root) && LLVMIsAConstantInt(LLVMGetOperand(root, 0))) ||
           LLVMIsAGlobalVariable(root) || variable_of(checker->kernel, root) ||
           argument_of(checker->kernel, root) >= 0;
}

bool is_trusted_object(const struct checker *checker, LLVMValueRef root)
{
    int64_t offset;
    if (LLVMIsALoadInst(root))
        return intrinsic_is(
            bridge_strip_constant_offset(checker->ir->layout, ir_address(root), &offset),
            INTRINSIC_IMAGE);
    return LLVMIsAArgument(root) || intrinsic_is(root, INTRINSIC_IMAGE) ||
           intrinsic_is(root, INTRINSIC_GROUP_SCRATCH) || unset_variable_name(root);
}

static struct origin of_fixed_size(struct ir *ir, const char *name, enum weft_object_kind kind,
                                   uint64_t bytes)
{
    LLVMValueRef size = ir_constant(ir->i64, (int64_t)bytes), zero = ir_constant(ir->i64, 0);
    return (struct origin){make_object(ir, name, kind, 0), zero, size,
                           kind == WEFT_OBJECT_CONSTANT ? zero : size, NULL};
}

static struct origin of_argument(struct kernel *kernel, LLVMValueRef root)
{
    struct ir *ir = &kernel->ir;
    unsigned index = (unsigned)argument_of(kernel, root);
    const struct weft_variant_argument *argument = &kernel->request->arguments[index];
    LLVMValueRef extent = ir_offset_constant(
        ir, check_field(kernel, ir->pointer, offsetof(struct weft_check, extents)),
        (int64_t)(index * sizeof(struct weft_extent)));
    struct origin origin = {
        make_object(ir, "", WEFT_OBJECT_ARGUMENT, index),
        kernel_has_flag(kernel, WEFT_VARIANT_ODD_POINTERS)
            ? ir_load_invariant(ir, ir->i64, extent, offsetof(struct weft_extent, lead))
            : ir_constant(ir->i64, 0),
        ir_load_invariant(ir, ir->i64, extent, offsetof(struct weft_extent, readable)),
        ir_load_invariant(ir, ir->i64, extent, offsetof(struct weft_extent, writable)), extent};
    /* The sizes of global buffers change too often to be compiled in. */
    if (ir_space(root) != SPACE_GLOBAL && argument->is_constant && index < MOST_BOUND_ARGUMENTS) {
        kernel->facts.bound_arguments |= argument_bit((int)index);
        origin.readable = origin.writable = ir_constant(ir->i64, argument->constant);
    }
    return origin;
}

LLVMValueRef offset_in_local_memory(struct checker *checker, LLVMValueRef pointer)
{
    struct ir *ir = checker->ir;
    LLVMValueRef start = kernel_parameter(checker->kernel, PARAMETER_LOCAL_MEMORY);
    return ir_binary(ir, LLVMSub, LLVMBuildPtrToInt(ir->builder, pointer, ir->i64, ""),
                     LLVMBuildPtrToInt(ir->builder, start, ir->i64, ""));
}

/* A pointer that was read from memory may lead anywhere in its address space. */
static struct origin of_unknown(struct checker *checker, LLVMValueRef root)
{
    struct ir *ir = checker->ir;
    if (ir_space(root) == SPACE_LOCAL) {
        LLVMValueRef size =
            check_field(checker->kernel, ir->i64, offsetof(struct weft_check, local_bytes));
        return (struct origin){make_object(ir, "", WEFT_OBJECT_ANY_LOCAL, 0),
                               offset_in_local_memory(checker, root), size, size, NULL};
    }
    struct origin origin = of_fixed_size(ir, "", WEFT_OBJECT_ANY, INT64_MAX);
    origin.offset = ir_binary_constant(
        ir, LLVMAdd, LLVMBuildPtrToInt(ir->builder, root, ir->i64, ""), -WEFT_NULL_BYTES);
    return origin;
}

static struct origin of_object(struct checker *checker, LLVMValueRef root)
{
    struct kernel *kernel = checker->kernel;
    struct ir *ir = checker->ir;
    if (!is_known_object(checker, root))
        return of_unknown(checker, root);
    if (LLVMIsAGlobalVariable(root))
        return of_fixed_size(ir, name_of_global(ir_name(root)), WEFT_OBJECT_CONSTANT,
                             ir_bytes(ir, LLVMGlobalGetValueType(root)));
    if (LLVMIsAAllocaInst(root))
        return of_fixed_size(ir, ir_name(root), WEFT_OBJECT_PRIVATE,
                             LLVMConstIntGetZExtValue(LLVMGetOperand(root, 0)) *
                                 ir_bytes(ir, LLVMGetAllocatedType(root)));
    const struct placed_variable *variable = variable_of(kernel, root);
    if (!variable)
        return of_argument(kernel, root);
    return of_fixed_size(ir, name_of_global(variable->symbol),
                         variable->space == SPACE_LOCAL      ? WEFT_OBJECT_LOCAL
                         : variable->space == SPACE_CONSTANT ? WEFT_OBJECT_CONSTANT
                                                             : WEFT_OBJECT_GLOBAL,
                         variable->bytes);
}

struct origin origin_of_root(struct checker *checker, LLVMValueRef root)
{
    struct origin origin = of_object(checker, root);
    if (!origin.extent)
        origin.extent = check_field(checker->kernel, checker->ir->pointer,
                                    offsetof(struct weft_check, elsewhere));
    return origin;
}
