/* The dispatch table that new objects point at. */
#include "driver/object/object.h"

const cl_icd_dispatch *object_dispatch;
void *object_dispatch_data;
