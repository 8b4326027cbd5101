/* A program binary, opened: its bytes, what it says of its kernels, and the machine code and the
 * variables that were made from it. Launches hold it, so it may outlive its program. */
#pragma once

#include "base/digest.h"
#include "base/message.h"
#include "weft/abi.h"
#include "weft/binary.h"
#include "weft/opencl.h"

#include <stdatomic.h>

/* The objects that a kernel gets as values. */
enum handle_kind { NO_HANDLE, PIPE_HANDLE, QUEUE_HANDLE };

struct parameter {
    enum weft_argument_kind kind;
    enum handle_kind handle;
    uint32_t offset;         /* in the argument block */
    uint32_t size;           /* of its place there */
    uint32_t constant_index; /* of an image or a sampler: its place among those of the kernel */
    bool is_read_only;
    cl_mem_object_type image_type;
    cl_kernel_arg_access_qualifier access;
    struct bytes description; /* enum weft_parameter_tag */
};

/* One kernel function. */
struct function {
    struct binary *binary;
    const char *name;
    const char *attributes;
    const char *fault;       /* why it cannot run, or NULL */
    uint64_t flags;          /* enum weft_kernel_flag */
    size_t required_size[3]; /* all 0 if any size will do */
    size_t most_group_items;
    bool is_block; /* its parameters are its captured values, then local pointers */
    uint32_t required_sub_group_size; /* or 0 */
    uint64_t local_bytes;
    uint64_t private_bytes;
    uint32_t parameter_count;
    uint32_t constant_count; /* of images and samplers */
    uint32_t block_bytes;
    struct parameter *parameters;
    /* The list only grows, by compare-and-swap, until the binary is destroyed. See variant.h. */
    _Atomic(struct variant *) variants;
    _Atomic(struct check_report *) check_reports; /* likewise: see check_output.h */
};

/* The first member of something that was made from a binary, and ends with it. */
struct attachment {
    struct attachment *next;
    void (*destroy)(void *attachment);
};

struct binary {
    atomic_uint references;
    struct buffer file;   /* as CL_PROGRAM_BINARIES gives it */
    struct bytes message; /* in `file`: enum weft_program_tag */
    struct digest digest; /* of `message` */
    cl_program_binary_type type;
    uint64_t flags; /* enum weft_program_flag */
    size_t function_count, block_count;
    struct function *functions; /* the kernels, then the blocks */
    /* The list only grows, by compare-and-swap, until the binary is destroyed. See variables.h. */
    _Atomic(struct variables *) variables;
    _Atomic(struct attachment *) attachments;
};

/* The next two copy their input: what the compiler made, or a file that an application kept. They
 * return NULL with a `fault`, which is itself NULL if memory ran out. */
struct binary *binary_from_message(struct bytes message, const char **fault);
struct binary *binary_from_file(struct bytes file, const char **fault);

static inline void binary_retain(struct binary *binary)
{
    atomic_fetch_add_explicit(&binary->references, 1, memory_order_relaxed);
}

/* Takes NULL too. Any thread may call it. */
void binary_release(struct binary *binary);

/* Any thread that holds the binary may attach. */
void binary_attach(struct binary *binary, struct attachment *attachment,
                   void (*destroy)(void *attachment));

/* NULL if there is no such kernel. */
struct function *binary_find(const struct binary *binary, const char *name);

/* Whether one argument block serves both. */
bool functions_agree(const struct function *first, const struct function *second);

uint32_t function_sub_group_size(const struct function *function);
