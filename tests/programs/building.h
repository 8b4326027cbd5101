/* Short ways for these tests to build programs that may fail, and to run small kernels. */
#pragma once

#include "tests/support/session.h"

#include <limits.h>

cl_program program_of(const char *source);

/* try_build and try_source return the call's status. The text of build_log is good until the next
 * call. */
cl_int try_build(cl_program program, const char *options);
cl_int try_source(const char *source, const char *options);
const char *build_log(cl_program program);

/* The log is that of the last try_source. */
void assert_log_has(const char *words);
void assert_log_is_empty(void);

/* Runs `kernel void k(global int *out)` once on a zeroed buffer, and gives out[0]. */
int result_of(cl_program program);
int result_of_source(const char *source, const char *options);

/* A program from the binary of `program`, which is released. */
cl_program reloaded(cl_program program);
unsigned char *binary_of(cl_program program, size_t *size);

/* A new, empty folder inside the build, with a space in its name. */
struct folder {
    char path[2048];
};
struct folder folder_create(void);
void folder_remove(const struct folder *folder);

/* The path is good until the next call. */
const char *path_in(const struct folder *folder, const char *name);
void write_text(const char *path, const char *text);

/* The caller frees the file's contents. */
unsigned char *read_whole(const char *path, size_t *size);

/* The path of a file in spirv/, as the build has assembled or compiled it. */
#define MODULE(name) WEFT_BUILD_FOLDER "/tests/programs/" name ".spv"
cl_program program_of_module(const char *path);

/* Translators that stop at SPIR-V 1.3 also lack instructions that Clang 22 and these tests use. */
void skip_on_an_old_translator(void);
