/* One request from the driver, and the actions that answer it. */
#pragma once

#include "base/message.h"
#include "kernels/compiler/ir/arena.h"

#include <llvm-c/Types.h>
#include <stdio.h>

struct job {
    struct bytes request;   /* enum weft_request_tag */
    struct buffer reply;    /* enum weft_reply_tag */
    FILE *log;              /* becomes the reply's log */
    LLVMContextRef context; /* owns every module of the job */
    struct arena arena;     /* lasts until job_run returns */
    uint64_t flags;         /* enum weft_program_flag, of the program being made */
    bool spoiled;           /* whether the process is unfit for another job */
};

/* Fills in `reply`. A job that fails says why in the log, and has no result. */
void job_run(struct job *job);

/* Passes a request's description of the host's CPU on to the back end. */
void host_describe(const struct job *job);

/* Makes a relocatable object the result, as a shared object. */
void linker_link(struct job *job, LLVMMemoryBufferRef object);

/* Whether machine code may call a function of the C library. */
bool linker_imports(const char *symbol);
