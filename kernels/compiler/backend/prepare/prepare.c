/* Copies each region that can be widened. The other passes of this folder put the copy in the form
 * that widening likes best, while the original stays as scalar code. */
#include "kernels/compiler/backend/analysis/flow.h"
#include "kernels/compiler/backend/prepare/passes.h"
#include "kernels/compiler/ir/bridge.h"

bool copy_regions(struct kernel *kernel, struct region *region)
{
    if (!region->scalar_reason)
        region->source = flow_build(kernel, bridge_clone_function(region->scalar, NULL, NULL));
    return region->source;
}
