/* Checks a property list against the names that a call knows. */
#include "icd/properties.h"

#include "icd/error.h"

cl_int read_properties(cl_context context, const cl_properties *list, struct property *known,
                       size_t known_count, cl_int code, struct property_list *given)
{
    *given = (struct property_list){0};
    size_t position = 0;
    for (uint64_t seen = 0; list && list[position]; position += 2) {
        unsigned long long name = list[position];
        size_t i = 0;
        while (i < known_count && known[i].name != name)
            i++;
        REQUIRE(i < known_count, context, code, "property 0x%llX is not supported", name);
        REQUIRE(!(seen >> i & 1), context, code, "property 0x%llX is given twice", name);
        seen |= 1ULL << i;
        unsigned long long value = list[position + 1];
        REQUIRE(value >= known[i].least && value <= known[i].most, context, code,
                "0x%llX is no value of property 0x%llX", value, name);
        given->values[position] = name;
        given->values[position + 1] = known[i].value = value;
    }
    given->length = list ? position + 1 : 0;
    return CL_SUCCESS;
}
