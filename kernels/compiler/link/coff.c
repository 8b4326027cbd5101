/* Kernels for Windows: DLLs that import from the Universal C Runtime. Microsoft's triple tells LLVM
 * which functions that has. */
#include "base/embed.h"
#include "kernels/compiler/backend/target/system.h"
#include "kernels/compiler/link/link.h"
#include "weft/abi.h"

/* Windows unwinds through a kernel's frames for a longjmp, as for a crash report. */
const struct system target_system = {.triple = "pc-windows-msvc", .has_unwind_tables = true};

/* An archive of kernels/helpers and of the imports in ucrtbase.def. */
EMBED(static, embedded_helpers, HELPERS_PATH)

bool link_prepare(struct link *link, struct bytes object, FILE *log)
{
    (void)log;
    link_add_words(link, WORDS("lld-link", "-dll", "-noentry", "-nodefaultlib", "-noimplib",
                               "-lldignoreenv", "-threads:1", "-opt:ref,noicf", "-debug:dwarf",
                               "-timestamp:0", ("-export:" WEFT_CODE_SYMBOL ",DATA"), "-out:-"));
    link_add_file(link, object);
    link_add_file(link, embedded_helpers());
    return true;
}
