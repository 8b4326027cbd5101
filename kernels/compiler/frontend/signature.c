/* Reads the metadata that Clang and the SPIR-V translator attach to kernels. */
#include "kernels/compiler/frontend/frontend.h"
#include "weft/binary.h"
#include "weft/opencl.h"

#include <string.h>

struct named_value {
    const char *name;
    uint64_t value;
};

static const struct named_value image_types[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
};

static const struct named_value access_qualifiers[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
};

static const struct named_value type_qualifiers[] = {
    {"const", CL_KERNEL_ARG_TYPE_CONST},
    {"restrict", CL_KERNEL_ARG_TYPE_RESTRICT},
    {"volatile", CL_KERNEL_ARG_TYPE_VOLATILE},
    {"pipe", CL_KERNEL_ARG_TYPE_PIPE},
};

static uint64_t look_up(const char *name, const struct named_value *table, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strcmp(name, table[i].name))
            return table[i].value;
    return 0;
}

/* An operand of the kernel's metadata of one kind, or NULL. */
static LLVMValueRef metadata(LLVMValueRef kernel, const char *kind, unsigned index)
{
    LLVMContextRef context = LLVMGetValueContext(kernel);
    unsigned wanted = LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind));
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(kernel, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == wanted)
            node = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
}

static uint64_t metadata_number(LLVMValueRef kernel, const char *kind, unsigned index)
{
    LLVMValueRef operand = metadata(kernel, kind, index);
    return operand && LLVMIsAConstantInt(operand) ? LLVMConstIntGetZExtValue(operand) : 0;
}

/* LLVM keeps a zero byte after each metadata string. */
static const char *metadata_text(LLVMValueRef kernel, const char *kind, unsigned index)
{
    LLVMValueRef operand = metadata(kernel, kind, index);
    unsigned length = 0;
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
    return text ? text : "";
}

static void write_value_layout(struct buffer *message, LLVMValueRef kernel, unsigned index)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(kernel));
    LLVMAttributeRef by_value =
        LLVMGetEnumAttributeAtIndex(kernel, index + 1, ir_attribute_kind("byval"));
    LLVMAttributeRef aligned =
        LLVMGetEnumAttributeAtIndex(kernel, index + 1, ir_attribute_kind("align"));
    LLVMTypeRef type =
        by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(kernel, index));
    uint64_t alignment = LLVMABIAlignmentOfType(layout, type);
    if (aligned && LLVMGetEnumAttributeValue(aligned) > alignment)
        alignment = LLVMGetEnumAttributeValue(aligned);
    message_put_number(message, WEFT_PARAMETER_SIZE, LLVMABISizeOfType(layout, type));
    message_put_number(message, WEFT_PARAMETER_ALIGNMENT, alignment);
}

static uint64_t address_qualifier(LLVMValueRef parameter)
{
    LLVMTypeRef type = LLVMTypeOf(parameter);
    switch (ir_is_kind(type, LLVMPointerTypeKind) ? ir_space(parameter) : SPACE_PRIVATE) {
    case SPACE_PRIVATE:
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    case SPACE_CONSTANT:
        return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case SPACE_LOCAL:
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default:
        return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    }
}

static uint64_t qualifiers_of(LLVMValueRef kernel, unsigned index)
{
    const char *words = metadata_text(kernel, "kernel_arg_type_qual", index);
    uint64_t qualifiers = 0;
    for (size_t i = 0; i < COUNT_OF(type_qualifiers); i++)
        if (strstr(words, type_qualifiers[i].name))
            qualifiers |= type_qualifiers[i].value;
    return qualifiers;
}

static void write_parameter(struct buffer *message, LLVMValueRef kernel, unsigned index)
{
    const char *base_type = metadata_text(kernel, "kernel_arg_base_type", index);
    const char *name = metadata_text(kernel, "kernel_arg_name", index);
    uint64_t image_type = look_up(base_type, image_types, COUNT_OF(image_types));
    bool is_sampler = !strcmp(base_type, "sampler_t");
    uint64_t access = look_up(metadata_text(kernel, "kernel_arg_access_qual", index),
                              access_qualifiers, COUNT_OF(access_qualifiers));
    uint64_t qualifiers = qualifiers_of(kernel, index);
    uint64_t address = address_qualifier(LLVMGetParam(kernel, index));
    bool is_pipe = qualifiers & CL_KERNEL_ARG_TYPE_PIPE;
    /* As Clang spells it, and as the translator does. */
    bool is_queue =
        !is_pipe && (!strcmp(base_type, "queue_t") || !strcmp(base_type, "opencl.queue_t"));
    if (image_type || is_pipe)
        address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
    if (is_sampler || is_queue)
        address = CL_KERNEL_ARG_ADDRESS_PRIVATE;

    size_t opened = message_open(message, WEFT_KERNEL_PARAMETER);
    message_put_text(message, WEFT_PARAMETER_NAME,
                     *name ? name : ir_name(LLVMGetParam(kernel, index)));
    message_put_text(message, WEFT_PARAMETER_TYPE_NAME,
                     metadata_text(kernel, "kernel_arg_type", index));
    message_put_number(message, WEFT_PARAMETER_ADDRESS, address);
    message_put_number(message, WEFT_PARAMETER_ACCESS, access ? access : CL_KERNEL_ARG_ACCESS_NONE);
    message_put_number(message, WEFT_PARAMETER_QUALIFIERS, qualifiers);
    if (image_type)
        message_put_number(message, WEFT_PARAMETER_IMAGE_TYPE, image_type);
    else if (is_sampler)
        message_put_number(message, WEFT_PARAMETER_IS_SAMPLER, 1);
    else if (is_queue)
        message_put_number(message, WEFT_PARAMETER_IS_QUEUE, 1);
    else if (address == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        write_value_layout(message, kernel, index);
    message_close(message, opened);
}

static const char *scalar_name(LLVMTypeRef type, bool is_signed)
{
    static const char *const integers[] = {"uchar", "ushort", "uint", "ulong"};
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind:
        return "half";
    case LLVMFloatTypeKind:
        return "float";
    case LLVMIntegerTypeKind:
        return integers[__builtin_ctz(LLVMGetIntTypeWidth(type) / 8 | 8) % 4] + is_signed;
    default:
        return "double";
    }
}

static void print_type_hint(struct buffer *text, LLVMValueRef kernel)
{
    LLVMValueRef hint = metadata(kernel, "vec_type_hint", 0);
    if (!hint)
        return;
    LLVMTypeRef type = LLVMTypeOf(hint);
    buffer_print(
        text, " vec_type_hint(%s%.0u)",
        scalar_name(ir_element_type(type), metadata_number(kernel, "vec_type_hint", 1) != 0),
        ir_member_count(type));
}

static void print_numbers(struct buffer *text, LLVMValueRef kernel, const char *kind)
{
    if (!metadata(kernel, kind, 0))
        return;
    buffer_print(text, " %s", kind);
    for (unsigned i = 0; metadata(kernel, kind, i); i++)
        buffer_print(text, "%c%u", i ? ',' : '(', (unsigned)metadata_number(kernel, kind, i));
    buffer_print(text, ")");
}

static void write_attributes(struct buffer *message, LLVMValueRef kernel)
{
    struct buffer text = {0};
    print_type_hint(&text, kernel);
    print_numbers(&text, kernel, "work_group_size_hint");
    print_numbers(&text, kernel, "reqd_work_group_size");
    print_numbers(&text, kernel, "intel_reqd_sub_group_size");
    message_put_text(message, WEFT_KERNEL_ATTRIBUTES, text.size ? text.data + 1 : "");
    message->failed |= text.failed;
    buffer_finish(&text);
}

static bool needs_uniform_groups(LLVMValueRef kernel)
{
    static const char key[] = "uniform-work-group-size";
    LLVMAttributeRef attribute =
        LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, key, sizeof key - 1);
    unsigned length = 0;
    return attribute && !strncmp(LLVMGetStringAttributeValue(attribute, &length), "true", 4);
}

const char *signature_fault(struct job *job, LLVMValueRef kernel)
{
    uint64_t size = metadata_number(kernel, "intel_reqd_sub_group_size", 0);
    if (size && (size < 4 || size > 64 || size & (size - 1)))
        return arena_format(&job->arena,
                            "requires sub-groups of %u; the sizes are 4, 8, 16, 32 and 64",
                            (unsigned)size);
    return NULL;
}

void signature_write(struct buffer *message, LLVMValueRef kernel, struct reach reach)
{
    if (needs_uniform_groups(kernel))
        reach.flags |= WEFT_KERNEL_UNIFORM_GROUPS;

    message_put_text(message, WEFT_KERNEL_NAME, ir_name(kernel));
    if (reach.fault)
        message_put_text(message, WEFT_KERNEL_FAULT, reach.fault);
    write_attributes(message, kernel);
    for (unsigned i = 0; i < 3; i++)
        message_put_number(message, WEFT_KERNEL_REQUIRED_X + i,
                           metadata_number(kernel, "reqd_work_group_size", i));
    message_put_number(message, WEFT_KERNEL_SUB_GROUP_SIZE,
                       metadata_number(kernel, "intel_reqd_sub_group_size", 0));
    message_put_number(message, WEFT_KERNEL_LOCAL_BYTES, reach.local_bytes);
    message_put_number(message, WEFT_KERNEL_PRIVATE_BYTES, reach.private_bytes);
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        if (address_qualifier(LLVMGetParam(kernel, i)) == CL_KERNEL_ARG_ADDRESS_LOCAL) {
            reach.flags |= WEFT_KERNEL_OBSERVES_GROUPS;
            reach.shares = true;
        }
        write_parameter(message, kernel, i);
    }
    reach.flags |= reach.shares ? 0 : WEFT_KERNEL_SHARES_NOTHING;
    message_put_number(message, WEFT_KERNEL_FLAGS, reach.flags);
}
