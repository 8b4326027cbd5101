/* The message (base/message.h) inside a program binary. Every later release must open these, so a
 * tag or a flag keeps its number and its meaning for ever. New ones may be added if an older reader
 * can ignore them. Nothing here depends on a CPU or on the work-group ABI. */
#pragma once

enum weft_program_tag {
    WEFT_PROGRAM_TYPE = 1,           /* number: a cl_program_binary_type */
    WEFT_PROGRAM_FLAGS = 2,          /* number: enum weft_program_flag */
    WEFT_PROGRAM_VARIABLE_BYTES = 3, /* number: of the program-scope variables, for queries */
    WEFT_PROGRAM_KERNEL = 4,         /* message, repeated: enum weft_kernel_tag; executables only */
    WEFT_PROGRAM_BITCODE = 5,        /* an unoptimized LLVM module for spir64 */
    WEFT_PROGRAM_BLOCK = 6,          /* like a kernel, for each that only kernels enqueue */
};

/* An attribute of functions in the bitcode. The type-based alias metadata of any other function is
 * to be ignored: older binaries have it even where their program did not ask for it. */
#define WEFT_STRICT_ALIASING "weft-strict-aliasing"

/* Named metadata in the bitcode: pairs of a variable and a name that the host knows it by. */
#define WEFT_HOST_NAMES "weft.host_names"

enum weft_program_flag {
    WEFT_PROGRAM_RELAXED_MATH = 1 << 0,
    WEFT_PROGRAM_UNOPTIMIZED = 1 << 1,
    WEFT_PROGRAM_FLUSHES_DENORMALS = 1 << 2,
    WEFT_PROGRAM_UNIFORM_GROUPS = 1 << 3,
    WEFT_PROGRAM_HAS_INITIALIZER = 1 << 4, /* it has variables or constructors */
    WEFT_PROGRAM_DEBUG = 1 << 5,           /* built with -g: debuggers are to see its source */
    WEFT_PROGRAM_LINES = 1 << 6,           /* its bitcode was to have line tables */
    WEFT_PROGRAM_NAMES = 1 << 7,           /* and the names and types of variables */
    WEFT_PROGRAM_TRANSLATED = 1 << 8,      /* all of it came from SPIR-V */
};

enum weft_kernel_tag {
    WEFT_KERNEL_NAME = 1,           /* text */
    WEFT_KERNEL_FLAGS = 2,          /* number: enum weft_kernel_flag */
    WEFT_KERNEL_ATTRIBUTES = 3,     /* text: CL_KERNEL_ATTRIBUTES */
    WEFT_KERNEL_REQUIRED_X = 4,     /* number: of reqd_work_group_size, or 0 */
    WEFT_KERNEL_REQUIRED_Y = 5,     /* number */
    WEFT_KERNEL_REQUIRED_Z = 6,     /* number */
    WEFT_KERNEL_SUB_GROUP_SIZE = 7, /* number: the required size, or 0 */
    WEFT_KERNEL_LOCAL_BYTES = 8,    /* number: of its local variables */
    WEFT_KERNEL_PRIVATE_BYTES = 9,  /* number: of one work-item's arrays and structures */
    WEFT_KERNEL_PARAMETER = 10,     /* message, repeated: enum weft_parameter_tag */
    WEFT_KERNEL_FAULT = 11,         /* text: why it cannot run, if it cannot */
};

enum weft_kernel_flag {
    WEFT_KERNEL_OBSERVES_GROUPS = 1 << 0, /* its results may depend on the local size */
    WEFT_KERNEL_UNIFORM_GROUPS = 1 << 1,  /* the local size must divide the global size */
    WEFT_KERNEL_PRINTS = 1 << 2,
    WEFT_KERNEL_HAS_ATOMICS = 1 << 3, /* a hint, which older binaries lack */
    WEFT_KERNEL_ASSERTS = 1 << 4,
    WEFT_KERNEL_ENQUEUES = 1 << 5, /* it uses a builtin of device-side enqueue */
    /* Of its group it uses only ids and sizes. Older binaries lack this. */
    WEFT_KERNEL_SHARES_NOTHING = 1 << 6,
};

enum weft_parameter_tag {
    WEFT_PARAMETER_NAME = 1,       /* text */
    WEFT_PARAMETER_TYPE_NAME = 2,  /* text */
    WEFT_PARAMETER_ADDRESS = 3,    /* number: a cl_kernel_arg_address_qualifier */
    WEFT_PARAMETER_ACCESS = 4,     /* number: a cl_kernel_arg_access_qualifier */
    WEFT_PARAMETER_QUALIFIERS = 5, /* number: a cl_kernel_arg_type_qualifier */
    WEFT_PARAMETER_SIZE = 6,       /* number: bytes, if it is passed by value */
    WEFT_PARAMETER_ALIGNMENT = 7,  /* number: bytes, if it is passed by value */
    WEFT_PARAMETER_IMAGE_TYPE = 8, /* number: a cl_mem_object_type, if it is an image */
    WEFT_PARAMETER_IS_SAMPLER = 9, /* number: 1 if it is one */
    WEFT_PARAMETER_IS_QUEUE = 10,  /* number: likewise */
};
