/* Settings: with any text in every variable, the numbers stay within their ranges. */
#include "base/settings.h"
#include "tests/fuzz/fuzzer.h"

static char *value;

static const char *look_up(const char *name)
{
    (void)name;
    return value;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
    char text[256];
    FILE *warnings = fmemopen(text, sizeof text, "w");
    struct settings result;
    value = strndup(data, size);
    settings_read(&result, look_up, warnings);
    MUST(result.threads <= MOST_THREADS && result.affinity.cpu_count <= MOST_THREADS);
    MUST(result.width <= 128 && __builtin_popcount(result.width) <= 1);
    fclose(warnings);
    free(value);
    return 0;
}
