/* Entry points for sub-devices. */
#include "icd/device.h"

#include "icd/error.h"

#include <string.h>

struct request {
    cl_device_id device;
    unsigned units;
    const cl_device_partition_property *properties; /* as the sub-devices will report them */
    size_t length;                                  /* without the closing 0 */
    cl_device_partition_property resolved[3];       /* names the domain that was next */
    struct partition partition;
};

static cl_int cut_equally(struct request *request)
{
    cl_device_partition_property size = request->properties[1];
    REQUIRE(size > 0, NULL, CL_INVALID_VALUE, "a part cannot have %td compute units", size);
    REQUIRE(size < request->units, NULL,
            size == request->units ? CL_DEVICE_PARTITION_FAILED : CL_INVALID_DEVICE_PARTITION_COUNT,
            "%u compute units cannot be cut into parts of %td", request->units, size);
    request->partition.count = request->units / (unsigned)size;
    for (unsigned unit = 0; unit < request->units; unit++)
        request->partition.part_of[unit] = (int)(unit / size);
    request->length = 2;
    return CL_SUCCESS;
}

static cl_int cut_by_counts(struct request *request)
{
    struct partition *partition = &request->partition;
    unsigned unit = 0;
    for (const cl_device_partition_property *size = request->properties + 1; *size; size++) {
        REQUIRE(*size > 0 && *size <= request->units - unit, NULL,
                CL_INVALID_DEVICE_PARTITION_COUNT,
                "sub-device %u asks for %td compute units, with %u of %u left", partition->count,
                *size, request->units - unit, request->units);
        for (unsigned end = unit + (unsigned)*size; unit < end; unit++)
            partition->part_of[unit] = (int)partition->count;
        partition->count++;
    }
    REQUIRE(partition->count > 0, NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
            "the list of counts is empty");
    request->length = partition->count + 2;
    return CL_SUCCESS;
}

/* A compute unit's name is its place among those of the device that is cut. */
static cl_int cut_by_names(struct request *request)
{
    const cl_device_partition_property *name = request->properties + 1;
    REQUIRE(*name != CL_PARTITION_BY_NAMES_LIST_END_INTEL, NULL, CL_INVALID_VALUE,
            "the list of names is empty");
    for (; *name != CL_PARTITION_BY_NAMES_LIST_END_INTEL; name++) {
        REQUIRE(*name >= 0 && *name < request->units, NULL, CL_INVALID_VALUE,
                "the device has no compute unit %td, only 0 to %u", *name, request->units - 1);
        REQUIRE(request->partition.part_of[*name] < 0, NULL, CL_INVALID_VALUE,
                "compute unit %td is named twice", *name);
        request->partition.part_of[*name] = 0;
    }
    request->partition.count = 1;
    request->length = (size_t)(name + 1 - request->properties);
    return CL_SUCCESS;
}

/* The domains that divide the device. Wider ones have lower bits. */
static cl_device_affinity_domain supported_domains(cl_device_id device)
{
    cl_device_affinity_domain domains = 0;
    for (cl_device_affinity_domain domain = CL_DEVICE_AFFINITY_DOMAIN_NUMA;
         domain <= CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE; domain <<= 1) {
        struct partition partition;
        device_cut_by_domain(device, domain, &partition);
        if (partition.count > 1)
            domains |= domain | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    }
    return domains;
}

static cl_int cut_by_domain(struct request *request)
{
    cl_device_affinity_domain domain = (cl_device_affinity_domain)request->properties[1];
    bool is_next = domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    if (is_next) {
        domain = supported_domains(request->device);
        domain &= -domain;
    }
    device_cut_by_domain(request->device, domain, &request->partition);
    REQUIRE(request->partition.count > 0 || is_next, NULL, CL_INVALID_VALUE,
            "the device has no affinity domain 0x%llx", (unsigned long long)domain);
    REQUIRE(request->partition.count > 1, NULL, CL_DEVICE_PARTITION_FAILED,
            "all of the device's compute units share %s", is_next ? "every cache" : "that domain");
    request->resolved[0] = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    request->resolved[1] = (cl_device_partition_property)domain;
    request->length = 2;
    return CL_SUCCESS;
}

static const struct {
    cl_device_partition_property name;
    cl_int (*cut)(struct request *request);
} schemes[] = {
    {CL_DEVICE_PARTITION_EQUALLY, cut_equally},
    {CL_DEVICE_PARTITION_BY_COUNTS, cut_by_counts},
    {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, cut_by_domain},
    {CL_DEVICE_PARTITION_BY_NAMES_INTEL, cut_by_names},
};

enum { SCHEME_COUNT = sizeof schemes / sizeof *schemes };

static cl_int create_parts(const struct request *request, cl_uint capacity, cl_device_id *devices)
{
    REQUIRE(capacity >= request->partition.count, NULL, CL_INVALID_VALUE,
            "there is room for %u sub-devices, but the partition makes %u", capacity,
            request->partition.count);
    for (unsigned i = 0; i < request->partition.count; i++) {
        devices[i] = device_create_part(request->device, &request->partition, (int)i,
                                        request->properties, request->length + 1);
        if (!devices[i]) {
            while (i-- > 0)
                device_release(devices[i]);
            return OUT_OF_HOST_MEMORY(NULL);
        }
    }
    return CL_SUCCESS;
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
                          cl_uint capacity, cl_device_id *devices, cl_uint *count)
{
    TRY(check_device(device));
    REQUIRE(properties, NULL, CL_INVALID_VALUE, "the properties are NULL");
    REQUIRE(device_can_be_cut(), NULL, CL_INVALID_VALUE,
            "this build runs on OpenMP's threads, and has no sub-devices");
    struct request request = {device, device_compute_units(device), .properties = properties};
    memset(request.partition.part_of, -1, sizeof request.partition.part_of);
    size_t i = 0;
    while (i < SCHEME_COUNT && schemes[i].name != request.properties[0])
        i++;
    REQUIRE(i < SCHEME_COUNT, NULL, CL_INVALID_VALUE, "0x%tx is not a way to partition",
            request.properties[0]);
    TRY(schemes[i].cut(&request));
    REQUIRE(request.properties[request.length] == 0, NULL, CL_INVALID_VALUE,
            "the properties go on after the first way to partition");
    if (request.resolved[0])
        request.properties = request.resolved;
    if (devices)
        TRY(create_parts(&request, capacity, devices));
    if (count)
        *count = request.partition.count;
    return CL_SUCCESS;
}

/* Programs take any scheme in the list as a promise of two parts. */
static cl_int scheme_info(cl_device_id device, struct info info)
{
    if (!device_can_be_cut() || device_compute_units(device) == 1)
        return INFO_VALUE(info, cl_device_partition_property, 0);
    cl_device_partition_property names[SCHEME_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < SCHEME_COUNT; i++)
        if (schemes[i].name != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN || supported_domains(device))
            names[count++] = schemes[i].name;
    return INFO_ARRAY(info, names, count);
}

cl_int partition_info(cl_device_id device, struct info info)
{
    QUERY(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint,
          device_can_be_cut() ? device_compute_units(device) : 0);
    QUERY_WITH(CL_DEVICE_PARTITION_PROPERTIES, scheme_info(device, info));
    QUERY(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_bitfield, supported_domains(device));
    return device->parent ? INFO_ARRAY(info, device->partition, device->partition_length)
                          : INFO_VALUE(info, cl_device_partition_property, 0);
}
