/* Build options: Clang gets nothing but options, and a refusal has a reason. */
#include "driver/compiler/build_options.h"
#include "tests/fuzz/fuzzer.h"
#include "weft/protocol.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    char *text = strndup(data, size);
    struct build_options options = {0};
    bool is_valid =
        build_options_add(&options, text, size % 4 ? BUILD_STEP_COMPILE : BUILD_STEP_LINK);
    MUST(is_valid == !options.fault[0]);
    struct bytes rest = buffer_bytes(&options.clang_words);
    for (struct bytes word; message_next(&rest, WEFT_REQUEST_OPTION, &word);)
        MUST(word.data[0] == '-' && strchr("DUIWwc", word.data[1]));
    buffer_finish(&options.clang_words);
    free(text);
    return 0;
}
