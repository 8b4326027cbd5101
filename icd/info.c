/* Copies the answer to a query into the application's memory. */
#include "icd/info.h"

#include "icd/error.h"

#include <string.h>

cl_int info_reserve(struct info info, size_t size)
{
    REQUIRE(!info.value || info.capacity >= size, info.context, CL_INVALID_VALUE,
            "param_value_size %zu is less than the answer's %zu bytes", info.capacity, size);
    if (info.size_result)
        *info.size_result = size;
    return CL_SUCCESS;
}

cl_int info_bytes(struct info info, const void *bytes, size_t size)
{
    TRY(info_reserve(info, size));
    if (info.value && size)
        memcpy(info.value, bytes, size);
    return CL_SUCCESS;
}

cl_int info_string(struct info info, const char *text)
{
    return info_bytes(info, text, strlen(text) + 1);
}

cl_int info_joined_names(struct info info, const cl_name_version *list, size_t count,
                         char separator)
{
    if (!count)
        return info_string(info, "");
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += strlen(list[i].name) + 1;
    TRY(info_reserve(info, size));
    char *end = info.value;
    for (size_t i = 0; end && i < count; i++) {
        size_t length = strlen(list[i].name);
        memcpy(end, list[i].name, length);
        end += length;
        *end++ = i + 1 < count ? separator : '\0';
    }
    return CL_SUCCESS;
}

cl_int info_unknown(struct info info)
{
    return FAIL(info.context, CL_INVALID_VALUE, "param_name 0x%04X is no query of this object",
                info.name);
}
