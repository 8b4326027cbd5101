#include "kernels/compiler/backend/analysis/owners.h"

#include "kernels/compiler/backend/analysis/objects.h"
#include "kernels/compiler/ir/bridge.h"

#include <stdlib.h>

enum { MOST_DEPTH = 10, MOST_FACTOR = 1 << 24 };

/* Each id times its factor, a constant, and any multiple of `period`. A pointer's is its offset. */
struct sum {
    int64_t factors[3], constant, period;
};

struct search {
    const struct kernel *kernel;
    enum intrinsic id;
};

static const struct sum anything = {.period = 1};

static int64_t common_divisor(int64_t one, int64_t other)
{
    return other ? common_divisor(other, one % other) : llabs(one);
}

static bool is_small(int64_t number)
{
    return number > -MOST_FACTOR && number < MOST_FACTOR;
}

static struct sum add(struct sum sum, struct sum term, int64_t times)
{
    if (!is_small(times))
        return anything;
    sum.constant += term.constant * times;
    sum.period = common_divisor(sum.period, term.period * times);
    bool fits = is_small(sum.constant) && is_small(sum.period);
    for (unsigned d = 0; d < 3; d++)
        fits &= is_small(sum.factors[d] += term.factors[d] * times);
    return fits ? sum : anything;
}

/* What divides every value of a sum. */
static int64_t divisor_of(struct sum sum)
{
    int64_t divisor = common_divisor(sum.constant, sum.period);
    for (unsigned d = 0; d < 3; d++)
        divisor = common_divisor(divisor, sum.factors[d]);
    return divisor;
}

static bool is_constant(struct sum sum)
{
    return !(sum.factors[0] | sum.factors[1] | sum.factors[2] | sum.period);
}

static struct sum multiply(struct sum one, struct sum other)
{
    if (is_constant(one))
        return add((struct sum){0}, other, one.constant);
    return is_constant(other) ? multiply(other, one)
                              : add((struct sum){0}, anything, divisor_of(one) * divisor_of(other));
}

static struct sum of_call(const struct search *search, LLVMValueRef call)
{
    const uint32_t *sizes = search->kernel->request->variant.local_size;
    struct sum sum = {0};
    int64_t d;
    if (ir_operand_count(call) != 1 || !ir_is_constant(LLVMGetOperand(call, 0), &d) ||
        (uint64_t)d > 2)
        return anything;
    if (intrinsic_is(call, search->id))
        sum.factors[d] = 1;
    else if (intrinsic_is(call, INTRINSIC_LOCAL_SIZE) && sizes[d])
        sum.constant = sizes[d];
    else
        return anything;
    return sum;
}

/* Indices of 32 bits or more are taken not to overflow. */
static LLVMValueRef without_casts(const struct ir *ir, LLVMValueRef value)
{
    while ((LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value) ||
            LLVMIsAFreezeInst(value) || LLVMIsAAddrSpaceCastInst(value)) &&
           ir_bits(ir, LLVMTypeOf(value)) >= 32)
        value = LLVMGetOperand(value, 0);
    return value;
}

static struct sum sum_of(const struct search *search, LLVMValueRef value, unsigned depth);

/* The choices that have led to a pointer. */
struct path {
    LLVMValueRef choice;
    const struct path *before;
    unsigned length;
};

static bool is_local_start(LLVMValueRef pointer, struct path path)
{
    enum { MOST_CHOICES = 5 };
    for (const struct path *step = &path; step; step = step->before)
        if (step->choice == pointer)
            return true;
    if (path.length == MOST_CHOICES || !(LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer)))
        return intrinsic_is(pointer, INTRINSIC_LOCAL_OBJECT);
    for (int i = LLVMIsASelectInst(pointer) != NULL; i < LLVMGetNumOperands(pointer); i++)
        if (!is_local_start(LLVMGetOperand(pointer, i),
                            (struct path){pointer, &path, path.length + 1}))
            return false;
    return true;
}

/* A counter is its first value plus any number of steps. */
static struct sum of_phi(const struct search *search, LLVMValueRef phi, unsigned depth)
{
    const struct ir *ir = &search->kernel->ir;
    for (unsigned i = 0; i < 2 && LLVMCountIncoming(phi) == 2; i++) {
        LLVMValueRef next = without_casts(ir, LLVMGetOperand(phi, i));
        if (ir_opcode(next) == LLVMAdd && without_casts(ir, LLVMGetOperand(next, 0)) == phi)
            return add(sum_of(search, LLVMGetOperand(phi, !i), depth), anything,
                       divisor_of(sum_of(search, LLVMGetOperand(next, 1), depth)));
    }
    return anything;
}

static struct sum sum_of(const struct search *search, LLVMValueRef value, unsigned depth)
{
    const struct ir *ir = &search->kernel->ir;
    struct bridge_offset offset;
    int64_t number;
    if (ir_is_constant(value, &number))
        return add((struct sum){0}, (struct sum){.constant = 1}, number);
    value = without_casts(ir, value);
    if (ir_is_kind(LLVMTypeOf(value), LLVMPointerTypeKind) &&
        (search->id == INTRINSIC_LOCAL_ID ? is_local_start(value, (struct path){0})
                                          : object_argument(search->kernel, value) >= 0))
        return (struct sum){0};
    if (depth++ == MOST_DEPTH || !LLVMIsAInstruction(value) ||
        ir_is_kind(LLVMTypeOf(value), LLVMVectorTypeKind) || ir_bits(ir, LLVMTypeOf(value)) < 32)
        return anything;
#define OPERAND(index) sum_of(search, LLVMGetOperand(value, index), depth)
    switch (ir_opcode(value)) {
    case LLVMAdd:
    case LLVMSub:
        return add(OPERAND(0), OPERAND(1), ir_opcode(value) == LLVMAdd ? 1 : -1);
    case LLVMMul:
        return multiply(OPERAND(0), OPERAND(1));
    case LLVMShl:
        return ir_is_constant(LLVMGetOperand(value, 1), &number) && (uint64_t)number < 32
                   ? add((struct sum){0}, OPERAND(0), INT64_C(1) << number)
                   : anything;
    case LLVMGetElementPtr: {
        if (!bridge_offset_of(ir->layout, value, &offset))
            return anything;
        struct sum sum = add(OPERAND(0), (struct sum){.constant = 1}, offset.constant);
        for (unsigned i = 0; i < offset.count; i++)
            sum = add(sum, sum_of(search, offset.indices[i], depth), offset.scales[i]);
        return sum;
    }
    case LLVMPHI:
        return of_phi(search, value, depth);
    case LLVMCall:
        return of_call(search, value);
    default:
        return anything;
    }
#undef OPERAND
}

int64_t own_element_bytes(const struct kernel *kernel, LLVMValueRef access)
{
    if (ir_address_operand(access) < 0)
        return 0;
    LLVMValueRef object = only_object(ir_address(access));
    bool is_local = !object || object_argument(kernel, object) < 0;
    struct sum sum =
        sum_of(&(struct search){kernel, is_local ? INTRINSIC_LOCAL_ID : INTRINSIC_GLOBAL_ID},
               ir_address(access), 0);
    int64_t bytes = sum.factors[0], span = bytes;
    for (unsigned d = 0; d < 3 && is_local; d++) {
        unsigned size = kernel->request->variant.local_size[d];
        if (!size || (size > 1 && sum.factors[d] != span))
            return 0;
        span *= size;
    }
    if (bytes <= 0 ||
        (is_local ? sum.period % span
                  : sum.period || !kernel_has_flag(kernel, WEFT_VARIANT_ONE_DIMENSION)))
        return 0;
    uint64_t start = (uint64_t)(is_local ? sum.constant % span : sum.constant);
    return start < (uint64_t)bytes &&
                   start + LLVMStoreSizeOfType(kernel->ir.layout, ir_access_type(access)) <=
                       (uint64_t)bytes
               ? bytes
               : 0;
}

bool touch_different_fields(const struct kernel *kernel, LLVMValueRef one, LLVMValueRef other)
{
    const struct search search = {kernel, INTRINSIC_LOCAL_ID};
    struct sum first = sum_of(&search, ir_address(one), 0),
               second = sum_of(&search, ir_address(other), 0);
    int64_t distance = second.constant - first.constant;
    first.constant = second.constant = 0;
    int64_t record = common_divisor(divisor_of(first), divisor_of(second));
    distance = record ? (distance % record + record) % record : 0;
    return distance >= (int64_t)ir_bytes(&kernel->ir, ir_access_type(one)) &&
           record - distance >= (int64_t)ir_bytes(&kernel->ir, ir_access_type(other));
}
