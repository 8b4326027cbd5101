/* printf formats: a call keeps to its buffer, and one that fails leaves nothing there. */
#include "driver/code/print.h"
#include "tests/fuzz/fuzzer.h"
#include "weft/print_pages.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    static const struct {
        const char *text;
        double reals[16];
    } values = {"text", {1.5, -1e300, 1e-300}};
    static const struct weft_print_argument arguments[] = {
        {WEFT_PRINT_POINTER, 8, 1, 0},  {WEFT_PRINT_FLOAT, 8, 16, 8},
        {WEFT_PRINT_INTEGER, 1, 3, 13}, {WEFT_PRINT_FLOAT, 2, 4, 14},
        {WEFT_PRINT_INTEGER, 4, 1, 12},
    };
    const uint32_t count = sizeof arguments / sizeof *arguments, first = size % count;
    char *format = strndup(data, size);
    char buffer[512];
    struct weft_print_page page = {0};
    struct print_sink sink = {.buffer = buffer, .capacity = sizeof buffer, .page = &page};
    int32_t result = print_call(&sink, format, arguments + first, count - first, &values);
    MUST(result == 0 ? page.used <= sizeof buffer : result == -1 && page.used == 0);
    free(format);
    return 0;
}
