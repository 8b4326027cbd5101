/* Each kernel of kernels/traps.cl becomes vector code for CPUs that this machine may not run, and
 * the code for AArch64 gives the right results in an emulator.
 *
 *     vectorizer_target_test [WIDTH [CPU EMULATED]]
 *
 * With a width, only AArch64 runs; 0 leaves the width to the compiler. The CPU is named as LLVM and
 * as QEMU know it. */
#include "emulator.h"
#include "guest.h"
#include "kernels/compiler/backend/backend.h"
#include "kernels/compiler/job.h"
#include "kernels/compiler/module.h"
#include "tests/support/session.h"
#include "traps.h"
#include "weft/abi.h"
#include "weft/binary.h"
#include "weft/protocol.h"

#include <llvm-c/Core.h>
#include <llvm-c/Object.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct job front_end;
static uint32_t emulated_width = 8;
static const char *target_cpu = "neoverse-n1", *emulated_cpu = "neoverse-n1";

static int compile_source(void **state)
{
    (void)state;
    struct buffer request = {0};
    message_put_number(&request, WEFT_REQUEST_ACTION, WEFT_ACTION_COMPILE);
    message_put_number(&request, WEFT_REQUEST_TYPE, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    message_put_text(&request, WEFT_REQUEST_INPUT, TRAPS_SOURCE);
    message_put_text(&request, WEFT_REQUEST_OPTION, "-cl-std=CL3.0");
    message_put_text(&request, WEFT_REQUEST_OPTION, "-I" TRAPS_FOLDER);
    front_end = (struct job){.request = buffer_bytes(&request), .context = LLVMContextCreate()};
    job_run(&front_end);
    buffer_finish(&request);
    if (!message_count(buffer_bytes(&front_end.reply), WEFT_REPLY_RESULT))
        fail_msg("%s", message_text(buffer_bytes(&front_end.reply), WEFT_REPLY_LOG));
    return 0;
}

static int release_program(void **state)
{
    (void)state;
    LLVMContextDispose(front_end.context);
    buffer_finish(&front_end.reply);
    return 0;
}

static struct weft_code description_in(LLVMMemoryBufferRef object)
{
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(object, NULL, &message);
    assert_non_null(binary);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (;; LLVMMoveToNextSymbol(symbol)) {
        assert_false(LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol));
        if (!strcmp(LLVMGetSymbolName(symbol), WEFT_CODE_SYMBOL))
            break;
    }
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMMoveToContainingSection(section, symbol);
    struct weft_code code;
    memcpy(&code, LLVMGetSectionContents(section) + LLVMGetSymbolAddress(symbol), sizeof code);
    LLVMDisposeSectionIterator(section);
    LLVMDisposeSymbolIterator(symbol);
    LLVMDisposeBinary(binary);
    return code;
}

static struct weft_variant variant_of(const struct trap *trap, enum arguments arguments,
                                      uint32_t width)
{
    struct weft_variant variant = {.width = width, .sub_group_size = 8};
    struct weft_range range = emulator_range(trap);
    if (arguments != ALIASED)
        variant.flags |= WEFT_VARIANT_DISJOINT;
    if (arguments == LARGE)
        variant.flags |= WEFT_VARIANT_STREAMING;
    else if (range.offset[0] < WEFT_COMPACT_LIMIT)
        variant.flags |= WEFT_VARIANT_COMPACT;
    bool is_uniform = trap->range.local_size[0];
    for (size_t d = 0; d < 3; d++)
        is_uniform &= range.global_size[d] % range.local_size[d] == 0;
    for (size_t d = 0; d < 3 && is_uniform; d++)
        variant.local_size[d] = range.local_size[d];
    return variant;
}

static LLVMMemoryBufferRef object_of(const struct trap *trap, const char *cpu,
                                     struct weft_variant variant)
{
    static const struct weft_variant_argument arguments[] = {
        {WEFT_ARGUMENT_POINTER, offsetof(struct trap_block, out), 0, 0},
        {WEFT_ARGUMENT_POINTER, offsetof(struct trap_block, in), 0, 0},
        {WEFT_ARGUMENT_POINTER, offsetof(struct trap_block, far), 0, 0},
        {WEFT_ARGUMENT_VALUE, offsetof(struct trap_block, n), 0, 0}};
    struct backend_request request = {.kernel = trap->name,
                                      .cpu = cpu,
                                      .variant = variant,
                                      .arguments = arguments,
                                      .argument_count = COUNT_OF(arguments)};
    struct bytes program = message_get(buffer_bytes(&front_end.reply), WEFT_REPLY_RESULT);
    LLVMContextRef context = LLVMContextCreate();
    char *message = NULL;
    LLVMMemoryBufferRef object = NULL;
    if (!backend_compile(module_load_lazily(context, message_get(program, WEFT_PROGRAM_BITCODE)),
                         &request, &object, &message))
        fail_msg("%s: %s", trap->name, message);
    free(message);
    LLVMContextDispose(context);
    return object;
}

static bool is_last_of_its_kernel(const struct trap *trap)
{
    return trap + 1 == traps + trap_count || trap[0].function != trap[1].function;
}

/* The width must be forced for this, since the cost model may well prefer scalar code. */
static void assert_is_vector_code(const struct trap *trap, LLVMMemoryBufferRef object)
{
    if (description_in(object).row_width == 1)
        fail_msg("%s has only scalar code", trap->name);
}

#ifdef __x86_64__
static void check_each_kernel(const char *cpu, uint32_t width)
{
    for (const struct trap *trap = traps; trap < traps + trap_count; trap++) {
        if (!is_last_of_its_kernel(trap))
            continue;
        enum arguments arguments = trap->arguments & LARGE ? LARGE : SMALL;
        LLVMMemoryBufferRef object = object_of(trap, cpu, variant_of(trap, arguments, width));
        assert_is_vector_code(trap, object);
        LLVMDisposeMemoryBuffer(object);
    }
}

static void one_register_on_skylake(void **state)
{
    (void)state;
    check_each_kernel("skylake-avx512", 16);
}

static void two_registers_on_zen_4(void **state)
{
    (void)state;
    check_each_kernel("znver4", 32);
}
#endif

static void add_emulated_launch(const struct trap *trap, enum arguments arguments)
{
    LLVMMemoryBufferRef object =
        object_of(trap, target_cpu, variant_of(trap, arguments, emulated_width));
    if (emulated_width > 1 && is_last_of_its_kernel(trap))
        assert_is_vector_code(trap, object);
    /* The linker takes over the standard output. */
    struct job job = {.log = stderr};
    fflush(stdout);
    int saved = dup(STDOUT_FILENO);
    if (saved < 0)
        abort();
    linker_link(&job, object);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    emulator_add(trap, arguments, message_get(buffer_bytes(&job.reply), WEFT_REPLY_RESULT));
    buffer_finish(&job.reply);
    LLVMDisposeMemoryBuffer(object);
}

static void aarch64_agrees_with_the_host(void **state)
{
    (void)state;
    for (const struct trap *trap = traps; trap < traps + trap_count; trap++)
        for (unsigned arguments = SMALL; arguments <= ALIASED; arguments *= 2)
            if (trap->arguments & arguments)
                add_emulated_launch(trap, arguments);
    emulator_check(emulated_cpu);
}

int main(int count, char **arguments)
{
    if (count > 1) {
        emulated_width = (uint32_t)strtoul(arguments[1], NULL, 10);
        cmocka_set_test_filter("aarch64*");
    }
    if (count > 3) {
        target_cpu = arguments[2];
        emulated_cpu = arguments[3];
    }
    const struct CMUnitTest tests[] = {
#ifdef __x86_64__
        cmocka_unit_test(one_register_on_skylake),
        cmocka_unit_test(two_registers_on_zen_4),
#endif
        cmocka_unit_test(aarch64_agrees_with_the_host),
    };
    return cmocka_run_group_tests(tests, compile_source, release_program);
}
