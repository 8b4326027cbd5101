/* The parts of Clang, LLD and LLVM that have no C interface. */
#pragma once

#include <llvm-c/ExternC.h>
#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

LLVM_C_EXTERN_C_BEGIN

/* A file that exists only for Clang. A zero byte follows its contents. */
struct shim_file {
    const char *path;
    const char *contents;
    size_t size;
};

struct shim_clang_job {
    const char *const *arguments; /* as for clang -cc1 */
    size_t argument_count;
    struct shim_file source;
    const struct shim_file *files; /* of two with one path, the first counts */
    size_t file_count;
    /* Called before each look at the real file system. */
    void (*will_access)(void *observer, const char *path);
    void *observer;
};

/* The module as Clang's code generator leaves it, or NULL. Diagnostics go to `log`. */
LLVMModuleRef shim_clang(LLVMContextRef context, const struct shim_clang_job *job, FILE *log);

/* Runs LLD. After a failure the process must not link again. */
bool shim_lld(const char *const *arguments, size_t count, FILE *log);

/* Moves into `module` the definitions that it declares, and destroys `definitions`. */
bool shim_link_needed(LLVMModuleRef module, LLVMModuleRef definitions);

struct shim_symbols {
    const char **names; /* to free; they point into the file */
    size_t count;
    bool is_native; /* whether the file is for this machine's architecture */
};

/* The global symbols that an object file defines, or those that it only uses. The file must be
 * sound, as must an archive below. */
struct shim_symbols shim_object_symbols(const char *object, size_t size, bool are_defined);

/* An archive, which stays open. */
struct shim_archive *shim_archive_open(const char *contents, size_t size);
/* The contents of the member that defines a symbol, or NULL. */
const char *shim_archive_member(const struct shim_archive *archive, const char *symbol,
                                size_t *size);

/* Whether a function is an intrinsic that LLVM has for every target, declared rightly. */
bool shim_is_portable_intrinsic(LLVMValueRef function);

/* Replaces a call with the body of its function, or returns false. */
bool shim_inline(LLVMValueRef call);

/* The handler must not return. */
void shim_on_failed_allocation(void (*handler)(void));

/* The name as the source spells it, to free. */
char *shim_demangle(const char *symbol);

LLVM_C_EXTERN_C_END
