/* The one writer of the answers to clGet*Info:
 *
 *     struct info info = INFO_FOR(context);
 *     switch (name) {
 *     case CL_SAMPLER_CONTEXT:
 *         return INFO_VALUE(info, cl_context, sampler->context);
 *     default:
 *         return info_unknown(info, name);
 *     }
 */
#pragma once

#include "weft/opencl.h"

struct info {
    cl_context context; /* that hears of errors, or NULL */
    size_t capacity;
    void *value;
    size_t *size_result;
};

/* The last parameters of every query, and their value. */
#define INFO_PARAMETERS size_t size, void *value, size_t *size_result
#define INFO_FOR(context) ((struct info){context, size, value, size_result})

/* Reports an answer of `size` bytes and checks that it fits, for a caller that then writes to
 * info.value itself, unless that is NULL. */
cl_int info_reserve(struct info info, size_t size);

cl_int info_bytes(struct info info, const void *bytes, size_t size);
cl_int info_string(struct info info, const char *text);
cl_int info_unknown(struct info info, cl_uint name);

#define INFO_VALUE(info, type, value) info_bytes(info, &(type){value}, sizeof(type))
#define INFO_LIST(info, list) info_bytes(info, list, sizeof(list))
#define INFO_ARRAY(info, array, count)                                                             \
    info_bytes(info, array, (count) * sizeof(__typeof__(*(array))))

/* The names of a list that NAME_VERSION has made, as one text. */
cl_int info_joined_names(struct info info, const cl_name_version *list, size_t count,
                         char separator);

#define NAME_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
