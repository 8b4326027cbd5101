/* Each kernel of kernels/traps.cl becomes vector code for CPUs that this machine may not run. */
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

static struct job front_end;

static int compile_source(void **state)
{
    (void)state;
    struct record request = {0};
    record_put_number(&request, WEFT_REQUEST_ACTION, WEFT_ACTION_COMPILE);
    record_put_number(&request, WEFT_REQUEST_TYPE, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    record_put_text(&request, WEFT_REQUEST_INPUT, TRAPS_SOURCE);
    record_put_text(&request, WEFT_REQUEST_OPTION, "-cl-std=CL3.0");
    record_put_text(&request, WEFT_REQUEST_OPTION, "-I" TRAPS_FOLDER);
    front_end = (struct job){.request = record_bytes(&request), .context = LLVMContextCreate()};
    job_run(&front_end);
    record_finish(&request);
    if (!record_count(record_bytes(&front_end.reply), WEFT_REPLY_RESULT))
        fail_msg("%s", record_text(record_bytes(&front_end.reply), WEFT_REPLY_LOG));
    return 0;
}

static int release_program(void **state)
{
    (void)state;
    LLVMContextDispose(front_end.context);
    record_finish(&front_end.reply);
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

/* The width is forced, since the cost model may well prefer scalar code. */
static struct weft_variant variant_of(const struct trap *trap, uint32_t width)
{
    struct weft_variant variant = {
        .flags = WEFT_VARIANT_DISJOINT, .width = width, .sub_group_size = 8};
    const struct range *range = &trap->range;
    if (!(trap->arguments & LARGE) && range->offset[0] < WEFT_COMPACT_LIMIT)
        variant.flags |= WEFT_VARIANT_COMPACT;
    for (size_t d = 0; d < 3 && range->local_size[0]; d++)
        variant.local_size[d] = range->local_size[d] ? range->local_size[d] : 1;
    return variant;
}

static void check(const struct trap *trap, const char *cpu, uint32_t width)
{
    static const struct weft_variant_argument arguments[] = {{WEFT_ARGUMENT_POINTER, 0, 0, 0},
                                                             {WEFT_ARGUMENT_POINTER, 8, 0, 0},
                                                             {WEFT_ARGUMENT_POINTER, 16, 0, 0},
                                                             {WEFT_ARGUMENT_VALUE, 24, 0, 0}};
    struct backend_request request = {trap->name, cpu, variant_of(trap, width), arguments,
                                      COUNT_OF(arguments)};
    struct bytes program = record_get(record_bytes(&front_end.reply), WEFT_REPLY_RESULT);
    LLVMContextRef context = LLVMContextCreate();
    char *message = NULL;
    LLVMMemoryBufferRef object = backend_compile(
        module_load_lazily(context, record_get(program, WEFT_PROGRAM_BITCODE)), &request, &message);
    if (!object)
        fail_msg("%s: %s", trap->name, message);
    if (description_in(object).row_width == 1)
        fail_msg("%s has only scalar code", trap->name);
    LLVMDisposeMemoryBuffer(object);
    LLVMContextDispose(context);
}

static void check_each_kernel(const char *cpu, uint32_t width)
{
    for (size_t i = 0; i < trap_count; i++)
        if (i + 1 == trap_count || traps[i].function != traps[i + 1].function)
            check(&traps[i], cpu, width);
}

#ifdef __x86_64__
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

static void two_registers_on_neoverse(void **state)
{
    (void)state;
    check_each_kernel("neoverse-n1", 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifdef __x86_64__
        cmocka_unit_test(one_register_on_skylake),
        cmocka_unit_test(two_registers_on_zen_4),
#endif
        cmocka_unit_test(two_registers_on_neoverse),
    };
    return cmocka_run_group_tests(tests, compile_source, release_program);
}
