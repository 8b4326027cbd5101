/* The one writer of the answers to clGet*Info:
 *
 *     struct info info = INFO_FOR(context);
 *     QUERY(CL_SAMPLER_CONTEXT, cl_context, sampler->context);
 *     QUERY_WITH(CL_SAMPLER_PROPERTIES, INFO_PROPERTIES(info, sampler->properties));
 *     return info_unknown(info);
 */
#pragma once

#include "weft/opencl.h"

struct info {
    cl_context context; /* that hears of errors, or NULL */
    cl_uint name;
    size_t capacity;
    void *value;
    size_t *size_result;
};

/* The last parameters of every query, and their value. */
#define INFO_PARAMETERS cl_uint name, size_t size, void *value, size_t *size_result
#define INFO_FOR(context) ((struct info){context, name, size, value, size_result})

/* Reports an answer of `size` bytes and checks that it fits, for a caller that then writes to
 * info.value itself, unless that is NULL. */
cl_int info_reserve(struct info info, size_t size);

cl_int info_bytes(struct info info, const void *bytes, size_t size);
cl_int info_string(struct info info, const char *text);
cl_int info_unknown(struct info info);

#define INFO_VALUE(info, type, value) info_bytes(info, &(type){value}, sizeof(type))
#define INFO_LIST(info, list) info_bytes(info, list, sizeof(list))
#define INFO_ARRAY(info, array, count)                                                             \
    info_bytes(info, array, (count) * sizeof(__typeof__(*(array))))
#define INFO_PROPERTIES(info, list) INFO_ARRAY(info, (list).values, (list).length)

/* The rows of a table of queries. Each returns its answer if `info` asks for it. */
#define QUERY_WITH(query, answer)                                                                  \
    do {                                                                                           \
        if (info.name == (query))                                                                  \
            return answer;                                                                         \
    } while (0)
#define QUERY(query, type, value) QUERY_WITH(query, INFO_VALUE(info, type, value))
#define QUERY_ARRAY(query, array, count) QUERY_WITH(query, INFO_ARRAY(info, array, count))
#define QUERY_TEXT(query, text) QUERY_WITH(query, info_string(info, text))

/* The names of a list that NAME_VERSION has made, as one text. */
cl_int info_joined_names(struct info info, const cl_name_version *list, size_t count,
                         char separator);

#define NAME_VERSION(name, major, minor, patch) {CL_MAKE_VERSION(major, minor, patch), #name},
