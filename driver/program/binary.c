/* The file format of program binaries, and the layout of kernels' arguments. */
#include "driver/program/binary.h"

#include "base/cpu.h"
#include "base/settings.h"
#include "driver/object/limits.h"
#include "weft/image.h"

#include <stdlib.h>
#include <string.h>

/* Every later release reads this header. The version rises only for a change that an older reader
 * must refuse. Bytes after the message are ignored. */
struct header {
    char magic[8];
    uint32_t version;
    uint32_t size;        /* of the message that follows */
    struct digest digest; /* XXH3-128 of the message, with no seed */
};
_Static_assert(sizeof(struct header) == 32, "the header has no padding");

static const struct header current = {.magic = {'W', 'E', 'F', 'T', 'P', 'R', 'O', 'G'},
                                      .version = 1};

static const char malformed[] = "its description of a kernel is malformed";

struct placement {
    enum weft_argument_kind kind;
    uint64_t size;
    uint64_t alignment;
};

static enum handle_kind handle_of(struct bytes description)
{
    if (message_number(description, WEFT_PARAMETER_QUALIFIERS) & CL_KERNEL_ARG_TYPE_PIPE)
        return PIPE_HANDLE;
    return message_number(description, WEFT_PARAMETER_IS_QUEUE) ? QUEUE_HANDLE : NO_HANDLE;
}

static struct placement placement_of(struct bytes description)
{
    if (handle_of(description))
        return (struct placement){WEFT_ARGUMENT_VALUE, sizeof(void *), sizeof(void *)};
    if (message_number(description, WEFT_PARAMETER_IMAGE_TYPE))
        return (struct placement){WEFT_ARGUMENT_IMAGE, sizeof(struct weft_image),
                                  _Alignof(struct weft_image)};
    if (message_number(description, WEFT_PARAMETER_IS_SAMPLER))
        return (struct placement){WEFT_ARGUMENT_SAMPLER, sizeof(uint32_t), sizeof(uint32_t)};
    switch (message_number(description, WEFT_PARAMETER_ADDRESS)) {
    case CL_KERNEL_ARG_ADDRESS_PRIVATE:
        return (struct placement){WEFT_ARGUMENT_VALUE,
                                  message_number(description, WEFT_PARAMETER_SIZE),
                                  message_number(description, WEFT_PARAMETER_ALIGNMENT)};
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return (struct placement){WEFT_ARGUMENT_LOCAL, sizeof(uint64_t), sizeof(uint64_t)};
    default:
        return (struct placement){WEFT_ARGUMENT_POINTER, sizeof(void *), sizeof(void *)};
    }
}

/* `const` is no promise: a kernel may cast it away. */
static bool is_read_only(struct bytes description)
{
    return message_number(description, WEFT_PARAMETER_ADDRESS) == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
           message_number(description, WEFT_PARAMETER_ACCESS) == CL_KERNEL_ARG_ACCESS_READ_ONLY;
}

/* The readers below return a fault, or NULL. */
static const char *add_parameter(struct function *function, struct bytes description)
{
    struct placement place = placement_of(description);
    if (__builtin_popcountll(place.alignment) != 1)
        return malformed;
    if (place.alignment > WEFT_ALIGNMENT)
        place.alignment = WEFT_ALIGNMENT;
    uint64_t offset = (function->block_bytes + place.alignment - 1) & -place.alignment;
    if (place.size > LIMIT_ARGUMENT_BLOCK_BYTES || offset + place.size > LIMIT_ARGUMENT_BLOCK_BYTES)
        return "a kernel's arguments pass the limit of 1 MiB";
    function->parameters[function->parameter_count++] = (struct parameter){
        .kind = place.kind,
        .handle = handle_of(description),
        .offset = (uint32_t)offset,
        .size = (uint32_t)place.size,
        .constant_index = function->constant_count,
        .is_read_only = is_read_only(description),
        .image_type = (cl_mem_object_type)message_number(description, WEFT_PARAMETER_IMAGE_TYPE),
        .access = (cl_uint)message_number(description, WEFT_PARAMETER_ACCESS),
        .description = description,
    };
    function->constant_count +=
        place.kind == WEFT_ARGUMENT_IMAGE || place.kind == WEFT_ARGUMENT_SAMPLER;
    function->block_bytes = (uint32_t)(offset + place.size);
    return NULL;
}

static const char *read_group_limits(struct function *function, struct bytes kernel)
{
    for (uint32_t i = 0; i < 3; i++) {
        function->required_size[i] = message_number(kernel, WEFT_KERNEL_REQUIRED_X + i);
        if (function->required_size[0] && !function->required_size[i])
            function->required_size[i] = 1;
    }
    function->most_group_items = settings()->most_group_items;
    while (function->most_group_items > 1 &&
           function->private_bytes > LIMIT_GROUP_PRIVATE_BYTES / function->most_group_items)
        function->most_group_items /= 2;
    uint64_t sub_group_size =
        function->fault ? 0 : message_number(kernel, WEFT_KERNEL_SUB_GROUP_SIZE);
    function->required_sub_group_size = (uint32_t)sub_group_size;
    return sub_group_size > LARGEST_SUB_GROUP || __builtin_popcountll(sub_group_size) > 1
               ? malformed
               : NULL;
}

static const char *read_function(struct function *function, struct bytes kernel)
{
    function->name = message_text(kernel, WEFT_KERNEL_NAME);
    function->attributes = message_text(kernel, WEFT_KERNEL_ATTRIBUTES);
    if (message_count(kernel, WEFT_KERNEL_FAULT))
        function->fault = message_text(kernel, WEFT_KERNEL_FAULT);
    function->flags = message_number(kernel, WEFT_KERNEL_FLAGS);
    if (function->binary->flags & WEFT_PROGRAM_UNIFORM_GROUPS)
        function->flags |= WEFT_KERNEL_UNIFORM_GROUPS;
    function->local_bytes = message_number(kernel, WEFT_KERNEL_LOCAL_BYTES);
    function->private_bytes = message_number(kernel, WEFT_KERNEL_PRIVATE_BYTES);
    const char *fault = read_group_limits(function, kernel);
    for (struct bytes parameter;
         !fault && message_next(&kernel, WEFT_KERNEL_PARAMETER, &parameter);)
        fault = add_parameter(function, parameter);
    return fault;
}

static bool read_functions(struct binary *binary, enum weft_program_tag tag, size_t *count,
                           const char **fault)
{
    struct bytes rest = binary->message;
    for (struct bytes kernel; message_next(&rest, tag, &kernel);) {
        struct function *function =
            &binary->functions[binary->function_count + binary->block_count];
        ++*count;
        function->binary = binary;
        function->is_block = tag == WEFT_PROGRAM_BLOCK;
        function->parameters =
            calloc(message_count(kernel, WEFT_KERNEL_PARAMETER) + 1, sizeof *function->parameters);
        if (!function->parameters)
            return false;
        *fault = read_function(function, kernel);
        if (*fault)
            return false;
    }
    return true;
}

static bool read_message(struct binary *binary, const char **fault)
{
    uint64_t type = message_number(binary->message, WEFT_PROGRAM_TYPE);
    if (type != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT && type != CL_PROGRAM_BINARY_TYPE_LIBRARY &&
        type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
        *fault = "it is no object, library or executable";
        return false;
    }
    binary->type = (cl_program_binary_type)type;
    binary->flags = message_number(binary->message, WEFT_PROGRAM_FLAGS);
    size_t count = message_count(binary->message, WEFT_PROGRAM_KERNEL) +
                   message_count(binary->message, WEFT_PROGRAM_BLOCK);
    binary->functions = calloc(count + 1, sizeof *binary->functions);
    return binary->functions &&
           read_functions(binary, WEFT_PROGRAM_KERNEL, &binary->function_count, fault) &&
           read_functions(binary, WEFT_PROGRAM_BLOCK, &binary->block_count, fault);
}

static struct binary *create(struct bytes message, struct digest digest, const char **fault)
{
    *fault = NULL;
    struct binary *binary = calloc(1, sizeof *binary);
    if (!binary)
        return NULL;
    atomic_init(&binary->references, 1);
    binary->digest = digest;
    struct header header = current;
    header.size = (uint32_t)message.size;
    header.digest = digest;
    buffer_append(&binary->file, &header, sizeof header);
    buffer_append(&binary->file, message.data, message.size);
    if (!binary->file.failed) {
        binary->message = (struct bytes){binary->file.data + sizeof header, message.size};
        if (read_message(binary, fault))
            return binary;
    }
    binary_release(binary);
    return NULL;
}

struct binary *binary_from_message(struct bytes message, const char **fault)
{
    return create(message, digest_of(message), fault);
}

struct binary *binary_from_file(struct bytes file, const char **fault)
{
    struct header header = {0};
    if (file.size >= sizeof header)
        memcpy(&header, file.data, sizeof header);
    if (memcmp(header.magic, current.magic, sizeof header.magic) != 0) {
        *fault = "it was not made by Weft";
    } else if (header.version == 0 || header.version > current.version) {
        *fault = "its format is of a later release of Weft";
    } else if (header.size > file.size - sizeof header) {
        *fault = "it is cut short";
    } else {
        struct bytes message = {file.data + sizeof header, header.size};
        struct digest digest = digest_of(message);
        if (digest.low == header.digest.low && digest.high == header.digest.high)
            return create(message, digest, fault);
        *fault = "it does not match its checksum";
    }
    return NULL;
}

void binary_release(struct binary *binary)
{
    if (!binary || atomic_fetch_sub_explicit(&binary->references, 1, memory_order_acq_rel) != 1)
        return;
    for (struct attachment *attachment; (attachment = binary->attachments);) {
        binary->attachments = attachment->next;
        attachment->destroy(attachment);
    }
    for (size_t i = 0; i < binary->function_count + binary->block_count; i++)
        free(binary->functions[i].parameters);
    free(binary->functions);
    buffer_finish(&binary->file);
    free(binary);
}

void binary_attach(struct binary *binary, struct attachment *attachment,
                   void (*destroy)(void *attachment))
{
    attachment->destroy = destroy;
    attachment->next = atomic_exchange(&binary->attachments, attachment);
}

struct function *binary_find(const struct binary *binary, const char *name)
{
    for (size_t i = 0; i < binary->function_count; i++)
        if (!strcmp(binary->functions[i].name, name))
            return &binary->functions[i];
    return NULL;
}

bool functions_agree(const struct function *first, const struct function *second)
{
    if (first->parameter_count != second->parameter_count)
        return false;
    for (uint32_t i = 0; i < first->parameter_count; i++) {
        const struct parameter *one = &first->parameters[i], *other = &second->parameters[i];
        if (one->kind != other->kind || one->handle != other->handle ||
            one->offset != other->offset || one->size != other->size ||
            one->image_type != other->image_type || one->is_read_only != other->is_read_only)
            return false;
    }
    return true;
}

uint32_t function_sub_group_size(const struct function *function)
{
    if (function->required_sub_group_size)
        return function->required_sub_group_size;
    return cpu_vector_bytes(true) >= 64 ? 16 : 8;
}
