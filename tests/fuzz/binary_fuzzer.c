/* Program binaries, also past their checksum: every argument lies inside its block. */
#include "driver/program/binary.h"
#include "tests/fuzz/fuzzer.h"

enum { HEADER_BYTES = 32 };

static void check(struct binary *binary)
{
    for (size_t i = 0; binary && i < binary->function_count; i++) {
        const struct function *function = &binary->functions[i];
        MUST(binary_find(binary, function->name));
        for (size_t j = 0; j < function->parameter_count; j++) {
            const struct parameter *parameter = &function->parameters[j];
            MUST((uint64_t)parameter->offset + parameter->size <= function->block_bytes);
            MUST(lies_within(parameter->description, binary->message));
        }
    }
    binary_release(binary);
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    const char *fault;
    check(binary_from_file((struct bytes){data, size}, &fault));
    if (size >= HEADER_BYTES)
        check(
            binary_from_message((struct bytes){data + HEADER_BYTES, size - HEADER_BYTES}, &fault));
    return 0;
}
