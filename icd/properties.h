/* Property lists: pairs of a name and a value, closed by a name of 0. */
#pragma once

#include "driver/object/object.h"

/* One name that a list may hold. */
struct property {
    cl_properties name;
    cl_properties least, most; /* of its values */
    cl_properties value;       /* the default, until the list gives another */
};

/* Reads `list`, which may be NULL, into `known`, and copies it to `given`. An unknown or repeated
 * name, or a value out of range, gives `code`. */
cl_int read_properties(cl_context context, const cl_properties *list, struct property *known,
                       size_t known_count, cl_int code, struct property_list *given);
