/* Cache entries and the compiler's messages: no part of one lies outside it. */
#include "driver/compiler/cache.h"
#include "driver/compiler/compilation.h"
#include "tests/fuzz/fuzzer.h"
#include "weft/protocol.h"

static void check_fields(struct bytes message, unsigned depth)
{
    for (uint32_t tag = 0; tag <= WEFT_REQUEST_ARGUMENTS; tag++) {
        struct bytes rest = message;
        for (struct bytes value; message_next(&rest, tag, &value);) {
            MUST(lies_within(value, message) && strlen(value.data) <= value.size);
            if (depth)
                check_fields(value, depth - 1);
        }
    }
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    struct bytes input = {data, size}, contents;
    struct compilation compilation = {0};
    MUST(!cache_unwrap((struct digest){1, 2}, input, &contents) || lies_within(contents, input));
    if (compilation_unpack(&compilation, input)) {
        MUST(lies_within(compilation.result, input) && lies_within(compilation.reply, input));
        check_fields(compilation.reply, 1);
    }
    check_fields(input, 1);
    return 0;
}
