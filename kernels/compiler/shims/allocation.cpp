/* LLVM's and the C++ library's hooks for a failed allocation. */
#include "kernels/compiler/shims/shims.h"

#include <llvm/Support/ErrorHandling.h>
#include <new>

void shim_on_failed_allocation(void (*handler)())
{
    std::set_new_handler(handler);
    llvm::install_bad_alloc_error_handler(
        [](void *, const char *, bool) { std::get_new_handler()(); });
}
