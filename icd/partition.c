/* Entry points for sub-devices. */
#include "icd/partition.h"

#include "driver/object/device.h"
#include "icd/error.h"
#include "scheduler/scheduler.h"
#include "topology/partition.h"

#include <stdlib.h>

/* In the order in which CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE tries them. */
static const cl_device_affinity_domain domain_names[] = {
    [DOMAIN_NUMA] = CL_DEVICE_AFFINITY_DOMAIN_NUMA,
    [DOMAIN_L4] = CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE,
    [DOMAIN_L3] = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
    [DOMAIN_L2] = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
    [DOMAIN_L1] = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
};

struct partition {
    const struct team *whole;
    const cl_device_partition_property *properties; /* as the sub-devices will report them */
    size_t length;                                  /* without the closing 0 */
    cl_device_partition_property resolved[3];       /* names the domain that was next */
    unsigned count;
    struct thread_set parts[];
};

static cl_int cut_equally(struct partition *partition)
{
    cl_device_partition_property size = partition->properties[1];
    REQUIRE(size > 0, NULL, CL_INVALID_VALUE, "a part cannot have %td compute units", size);
    REQUIRE(size < partition->whole->size, NULL,
            size == partition->whole->size ? CL_DEVICE_PARTITION_FAILED
                                           : CL_INVALID_DEVICE_PARTITION_COUNT,
            "%u compute units cannot be cut into parts of %td", partition->whole->size, size);
    struct thread_set rest = partition->whole->threads;
    while (partition->count < partition->whole->size / size)
        partition->parts[partition->count++] = partition_take(&rest, (unsigned)size);
    partition->length = 2;
    return CL_SUCCESS;
}

static cl_int cut_by_counts(struct partition *partition)
{
    struct thread_set rest = partition->whole->threads;
    for (const cl_device_partition_property *size = partition->properties + 1; *size; size++) {
        REQUIRE(*size > 0 && *size <= thread_set_count(&rest), NULL,
                CL_INVALID_DEVICE_PARTITION_COUNT,
                "sub-device %u asks for %td compute units, with %u of %u left", partition->count,
                *size, thread_set_count(&rest), partition->whole->size);
        partition->parts[partition->count++] = partition_take(&rest, (unsigned)*size);
    }
    REQUIRE(partition->count > 0, NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
            "the list of counts is empty");
    partition->length = partition->count + 2;
    return CL_SUCCESS;
}

/* A compute unit's name is its place among those of the device that is cut. */
static cl_int cut_by_names(struct partition *partition)
{
    struct thread_set part = {0};
    const cl_device_partition_property *name = partition->properties + 1;
    for (; *name != CL_PARTITION_BY_NAMES_LIST_END_INTEL; name++) {
        REQUIRE(*name >= 0 && *name < partition->whole->size, NULL, CL_INVALID_VALUE,
                "the device has no compute unit %td, only 0 to %u", *name,
                partition->whole->size - 1);
        unsigned thread = partition_member(&partition->whole->threads, (unsigned)*name);
        REQUIRE(!thread_set_has(&part, thread), NULL, CL_INVALID_VALUE,
                "compute unit %td is named twice", *name);
        thread_set_add(&part, thread);
    }
    REQUIRE(thread_set_count(&part) > 0, NULL, CL_INVALID_VALUE, "the list of names is empty");
    partition->parts[partition->count++] = part;
    partition->length = thread_set_count(&part) + 2;
    return CL_SUCCESS;
}

static unsigned count_domains(const struct team *team, enum domain domain)
{
    return partition_count_domains(&team->threads, topology_placement(), domain);
}

static cl_int cut_by_domain(struct partition *partition)
{
    cl_device_affinity_domain name = (cl_device_affinity_domain)partition->properties[1];
    bool is_next = name == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    enum domain domain = DOMAIN_NUMA;
    while (domain <= DOMAIN_L1 &&
           (is_next ? count_domains(partition->whole, domain) < 2 : domain_names[domain] != name))
        domain++;
    unsigned count = domain <= DOMAIN_L1 ? count_domains(partition->whole, domain) : 0;
    REQUIRE(count > 0 || is_next, NULL, CL_INVALID_VALUE,
            "the device has no affinity domain 0x%llx", (unsigned long long)name);
    REQUIRE(count > 1, NULL, CL_DEVICE_PARTITION_FAILED,
            "all of the device's compute units share %s", is_next ? "every cache" : "that domain");
    for (struct thread_set rest = partition->whole->threads; thread_set_count(&rest) > 0;)
        partition->parts[partition->count++] =
            partition_take_domain(&rest, topology_placement(), domain);

    partition->resolved[0] = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN;
    partition->resolved[1] = (cl_device_partition_property)domain_names[domain];
    partition->length = 2;
    return CL_SUCCESS;
}

static const struct {
    cl_device_partition_property name;
    cl_int (*cut)(struct partition *partition);
} schemes[] = {
    {CL_DEVICE_PARTITION_EQUALLY, cut_equally},
    {CL_DEVICE_PARTITION_BY_COUNTS, cut_by_counts},
    {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, cut_by_domain},
    {CL_DEVICE_PARTITION_BY_NAMES_INTEL, cut_by_names},
};

enum { SCHEME_COUNT = sizeof schemes / sizeof *schemes };

static cl_int cut(struct partition *partition)
{
    size_t i = 0;
    while (i < SCHEME_COUNT && schemes[i].name != partition->properties[0])
        i++;
    REQUIRE(i < SCHEME_COUNT, NULL, CL_INVALID_VALUE, "0x%tx is not a way to partition",
            partition->properties[0]);
    TRY(schemes[i].cut(partition));
    REQUIRE(partition->properties[partition->length] == 0, NULL, CL_INVALID_VALUE,
            "the properties go on after the first way to partition");
    if (partition->resolved[0])
        partition->properties = partition->resolved;
    return CL_SUCCESS;
}

static cl_int create_parts(cl_device_id parent, const struct partition *partition, cl_uint capacity,
                           cl_device_id *devices)
{
    REQUIRE(capacity >= partition->count, NULL, CL_INVALID_VALUE,
            "there is room for %u sub-devices, but the partition makes %u", capacity,
            partition->count);
    for (unsigned i = 0; i < partition->count; i++) {
        devices[i] = device_create_part(parent, &partition->parts[i], partition->properties,
                                        partition->length + 1);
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
    REQUIRE(scheduler_can_confine(), NULL, CL_INVALID_VALUE,
            "this build runs on OpenMP's threads, and has no sub-devices");
    const struct team *whole = device_team(device);
    struct partition *partition =
        calloc(1, sizeof *partition + whole->size * sizeof *partition->parts);
    if (!partition)
        return OUT_OF_HOST_MEMORY(NULL);
    partition->whole = whole;
    partition->properties = properties;
    cl_int error = cut(partition);
    if (!error && devices)
        error = create_parts(device, partition, capacity, devices);
    if (!error && count)
        *count = partition->count;
    free(partition);
    return error;
}

cl_int clRetainDevice(cl_device_id device)
{
    TRY(check_device(device));
    device_retain(device);
    return CL_SUCCESS;
}

cl_int clReleaseDevice(cl_device_id device)
{
    TRY(check_device(device));
    device_release(device);
    return CL_SUCCESS;
}

static cl_device_affinity_domain supported_domains(cl_device_id device)
{
    cl_device_affinity_domain names = 0;
    for (enum domain domain = DOMAIN_NUMA; scheduler_can_confine() && domain <= DOMAIN_L1; domain++)
        if (count_domains(device_team(device), domain) > 1)
            names |= domain_names[domain] | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    return names;
}

static cl_int scheme_info(cl_device_id device, struct info info)
{
    if (!scheduler_can_confine())
        return INFO_VALUE(info, cl_device_partition_property, 0);
    cl_device_partition_property names[SCHEME_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < SCHEME_COUNT; i++)
        if (schemes[i].name != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN || supported_domains(device))
            names[count++] = schemes[i].name;
    return INFO_ARRAY(info, names, count);
}

cl_int partition_info(cl_device_id device, cl_device_info name, struct info info)
{
    switch (name) {
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
        return INFO_VALUE(info, cl_uint,
                          scheduler_can_confine() ? device_compute_units(device) : 0);
    case CL_DEVICE_PARTITION_PROPERTIES:
        return scheme_info(device, info);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
        return INFO_VALUE(info, cl_device_affinity_domain, supported_domains(device));
    case CL_DEVICE_PARTITION_TYPE:
        if (!device->parent)
            return INFO_VALUE(info, cl_device_partition_property, 0);
        return INFO_ARRAY(info, device->partition, device->partition_length);
    default:
        return info_unknown(info, name);
    }
}
