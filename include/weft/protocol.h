/* What the driver and weft-compiler say to each other. The driver sends two packets, the working
 * folder and a request, and the compiler answers with a reply. Requests and replies are messages
 * (base/message.h). Both ends come from one build, so any of this may change. The compiler's one
 * argument is its memory limit, in MiB. */
#pragma once

enum weft_action {
    WEFT_ACTION_COMPILE = 1, /* OpenCL C to a program */
    WEFT_ACTION_TRANSLATE,   /* SPIR-V to a program */
    WEFT_ACTION_LINK,        /* programs to a program */
    WEFT_ACTION_GENERATE,    /* one kernel of a program to a shared object */
};

/* A request holds all that its result depends on, but for the files that the reply lists. */
enum weft_request_tag {
    WEFT_REQUEST_ACTION = 1,    /* number: enum weft_action */
    WEFT_REQUEST_INPUT,         /* source, SPIR-V, a program (repeated) or bitcode, by the action */
    WEFT_REQUEST_TYPE,          /* number: the cl_program_binary_type to make */
    WEFT_REQUEST_FLAGS,         /* number: enum weft_program_flag */
    WEFT_REQUEST_OPTION,        /* text, repeated: a word of Clang's command line */
    WEFT_REQUEST_HEADER,        /* message, repeated: enum weft_file_tag */
    WEFT_REQUEST_SOURCE_NAME,   /* text: the file that the source is said to come from */
    WEFT_REQUEST_MINOR_VERSION, /* number: the device is of OpenCL 3 and this */
    WEFT_REQUEST_VALIDATOR,     /* text: the path of spirv-val, if it is installed */
    WEFT_REQUEST_TRANSLATOR,    /* text: the path of llvm-spirv */
    WEFT_REQUEST_KERNEL,        /* text; missing for the initializer of the program's variables */
    WEFT_REQUEST_CPU,           /* text; missing for the host's */
    WEFT_REQUEST_VARIANT,       /* a struct weft_variant */
    WEFT_REQUEST_ARGUMENTS,     /* an array of struct weft_variant_argument */
    WEFT_REQUEST_SOURCE_FOLDER, /* text: where debuggers will find sources that were in memory */
    WEFT_REQUEST_DUMP_FOLDER,   /* text: where the IR goes after each pass */
    WEFT_REQUEST_PASSES,        /* text: WEFT_PASSES */
    WEFT_REQUEST_HOST_CPU,      /* a struct cpu_identity (base/cpu.h), as the host sees it */
    WEFT_REQUEST_FAST_GATHERS,  /* number: 1 if the microcode that slows gathers is known to be off
                                 */
};

enum weft_reply_tag {
    WEFT_REPLY_RESULT = 1, /* a program (binary.h) or a shared object; missing on failure */
    WEFT_REPLY_LOG,        /* text */
    WEFT_REPLY_DEPENDENCY, /* message, repeated: a path that was read or probed, and its digest */
    WEFT_REPLY_VARIABLE_BYTES, /* number: the size of the block that an initializer fills */
    WEFT_REPLY_VARIABLES,      /* message: enum weft_variable_tag, of those in that block */
    WEFT_REPLY_NANOSECONDS,    /* number: the CPU time that the machine code took to make */
    WEFT_REPLY_QUICK,          /* number: for quick code, the variant's quick_rounds */
    WEFT_REPLY_TRANSIENT,      /* number: 1 if the result must not be cached */
    WEFT_REPLY_LAST,           /* number: 1 if this compiler takes no further request */
    WEFT_REPLY_SOURCE,       /* message, repeated: a path in the source folder, and its contents */
    WEFT_REPLY_UNKNOWN_PASS, /* text: a word of WEFT_PASSES, which was then ignored */
    WEFT_REPLY_UNKNOWN_CPU,  /* number: 1 if the code is for the host, and not for the named CPU */
};

/* The three fields follow each other, for each name in the order of precedence. */
enum weft_variable_tag {
    WEFT_VARIABLE_NAME = 1, /* text */
    WEFT_VARIABLE_OFFSET,   /* number */
    WEFT_VARIABLE_BYTES,    /* number */
};

enum weft_file_tag {
    WEFT_FILE_PATH = 1, /* text */
    WEFT_FILE_CONTENTS, /* text */
    WEFT_FILE_DIGEST,   /* a struct digest */
};
