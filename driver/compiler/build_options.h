/* The options of clBuildProgram, clCompileProgram and clLinkProgram. */
#pragma once

#include "base/message.h"

enum build_step { BUILD_STEP_COMPILE = 1 << 0, BUILD_STEP_LINK = 1 << 1 };

/* Empty when zeroed. */
struct build_options {
    struct buffer clang_words; /* WEFT_REQUEST_OPTION fields; the caller finishes it */
    uint64_t flags;            /* enum weft_program_flag */
    bool creates_library;
    char fault[256]; /* why the text was refused */
};

/* Adds the options in `text`, which may be NULL. Words part at white space. Double quotes join and
 * are dropped, and a backslash makes a following quote, space or backslash ordinary. */
bool build_options_add(struct build_options *options, const char *text, enum build_step step);
