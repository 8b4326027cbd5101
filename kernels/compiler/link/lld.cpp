/* LLD, for the one format that the build names as FORMAT. The command's first word picks the
 * flavor.
 */
#include "kernels/compiler/shims/shims.h"

#include <lld/Common/Driver.h>

LLD_HAS_DRIVER(FORMAT)

bool shim_lld(const char *const *arguments, size_t count, FILE *log)
{
    std::string text;
    llvm::raw_string_ostream stream(text);
    lld::Driver link = &lld::FORMAT::link;
    lld::Result result =
        lld::lldMain(llvm::ArrayRef(arguments, count), stream, stream,
                     {{lld::Gnu, link}, {lld::WinLink, link}, {lld::Darwin, link}});
    fputs(text.c_str(), log);
    return result.retCode == 0 && result.canRunAgain;
}
