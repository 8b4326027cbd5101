/* Kernels for macOS: dylibs that import from libSystem, with the ad-hoc signature without which
 * Apple's CPUs run no code. */
#include "base/embed.h"
#include "kernels/compiler/backend/target/system.h"
#include "kernels/compiler/link/link.h"
#include "weft/abi.h"

#define OLDEST_VERSION "14.4"

const struct system target_system = {.triple = "apple-macos" OLDEST_VERSION,
                                     .has_frame_pointers = true};

EMBED(static, embedded_helpers, HELPERS_PATH)
EMBED(static, embedded_imports, IMPORTS_PATH) /* libSystem.tbd */

bool link_prepare(struct link *link, struct bytes object, FILE *log)
{
    (void)log;
    link_add_words(link, WORDS("ld64.lld", "-dylib", "-arch", "arm64", "-platform_version", "macos",
                               OLDEST_VERSION, OLDEST_VERSION, "--threads=1", "-dead_strip",
                               "-adhoc_codesign", "-install_name", "weft-kernel",
                               "-exported_symbol", ("_" WEFT_CODE_SYMBOL), "-o", "-"));
    link_add_file(link, object);
    link_add_file(link, embedded_helpers());
    link_add_file(link, embedded_imports());
    return true;
}
