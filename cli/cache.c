/* weft cache */
#include "driver/compiler/cache.h"

#include "base/settings.h"
#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int cache_command(char **arguments)
{
    bool clears = arguments[0] && strcmp(arguments[0], "clear") == 0;
    if (arguments[clears])
        return usage_error("cache does not take '%s'", arguments[clears]);
    if (!cache_folder()) {
        puts("The cache is off.");
        return EXIT_SUCCESS;
    }
    const double mebibyte = 1 << 20;
    uint64_t bytes = cache_trim(clears ? 0 : UINT64_MAX);
    printf("%s: %.2f of %.0f MiB\n", cache_folder(), (double)bytes / mebibyte,
           (double)settings()->cache_bytes / mebibyte);
    if (!clears || !bytes)
        return EXIT_SUCCESS;
    fputs("weft: some entries could not be removed\n", stderr);
    return EXIT_FAILURE;
}
