/* Every builtin's prototype, precompiled and seen by each module. Clang's on-demand declarations do
 * not serve here: defining one overload would hide the others. */
#include <opencl-c.h>
