/* Builds files into the compiler. CMake supplies their paths. */
#include "kernels/compiler/embedded.h"

#include "base/embed.h"

EMBED(extern, embedded_builtins, BUILTINS_PATH)
EMBED(extern, embedded_base_header, BASE_HEADER_PATH)
EMBED(extern, embedded_prelude, PRELUDE_PATH)
