/* weft info */
#include "base/os/shared_object.h"
#include "base/os/system.h"
#include "base/settings.h"
#include "cli/commands.h"
#include "cli/self_test.h"
#include "driver/compiler/cache.h"
#include "topology/topology.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Threads that share a domain are neighbours, so domains can be counted off from 0. */
static unsigned domain_number(const struct placement *placement, unsigned thread, int domain)
{
    unsigned number = 0;
    for (unsigned i = 0; i < thread; i++)
        number += placement->cpus[i]->domains[domain] != placement->cpus[i + 1]->domains[domain];
    return number;
}

static void show_placement(void)
{
    static const char *const headings[DOMAIN_COUNT] = {"NUMA", "L4", "L3", "L2", "L1", "core"};
    const struct placement *placement = topology_placement();
    printf("\nThreads: %u, %s\n  thread   CPU", placement->thread_count,
           placement->is_pinned ? "pinned" : "not pinned");
    for (int domain = 0; domain < DOMAIN_COUNT; domain++)
        printf("%6s", headings[domain]);
    for (unsigned thread = 0; thread < placement->thread_count; thread++) {
        const struct cpu *cpu = placement->cpus[thread];
        printf("\n%8u%6u", thread, cpu->number);
        for (int domain = 0; domain < DOMAIN_COUNT; domain++) {
            if (cpu->domains[domain] == UNKNOWN_DOMAIN)
                printf("%6s", "-");
            else
                printf("%6u", domain_number(placement, thread, domain));
        }
    }
    puts("\n");
}

static void show_cache(void)
{
    const char *folder = cache_folder();
    if (folder && !cache_is_writable())
        printf("Cache:   %s cannot be written: %s\n", folder, strerror(errno));
    else
        printf("Cache:   %s\n", folder ? folder : "off");
}

static void show_spirv(const struct library *library, cl_device_id device)
{
    char versions[256] = "";
    library->api->clGetDeviceInfo(device, CL_DEVICE_IL_VERSION, sizeof versions, versions, NULL);
    printf("SPIR-V:  %s\n", *versions ? versions : "none");
    if (!strstr(versions, "SPIR-V_1.4"))
        puts("         For 1.4, put the program llvm-spirv-19 on PATH, with one of:\n"
             "           conda install -c conda-forge llvm-spirv-19\n"
             "           apt install llvm-spirv-19    (Debian 13)");
}

/* Whether a program that is not started by `weft run` finds this very library. */
static const char *loader_state(const struct library *library)
{
    enum { MOST_PLATFORMS = 64 };
    struct shared_object *loader = shared_object_find(system_names.loader, &(const char *){NULL});
    clIcdGetPlatformIDsKHR_fn list_platforms =
        loader ? (clIcdGetPlatformIDsKHR_fn)shared_object_symbol(loader, "clGetPlatformIDs") : NULL;
    if (!list_platforms && library_loader_folder(library))
        return "the system has no libOpenCL.so.1, so `weft run` supplies one";
    if (!list_platforms)
        return "is missing: install one (Debian and Ubuntu: ocl-icd-libopencl1)";
    cl_platform_id platforms[MOST_PLATFORMS] = {0};
    list_platforms(MOST_PLATFORMS, platforms, NULL);
    for (int i = 0; i < MOST_PLATFORMS; i++)
        if (platforms[i] == library->platform)
            return "lists this driver";
    return "does not list this driver: use `weft run` or `weft register`";
}

int info_command(char **arguments)
{
    if (arguments[0])
        return usage_error("info does not take '%s'", arguments[0]);
    struct library library;
    if (!library_open(&library))
        return EXIT_FAILURE;
    printf("Weft %s on %s\n", WEFT_VERSION, topology_machine()->name);
    show_placement();
    puts("Settings:");
    settings_show(stdout);
    printf("\nLibrary: %s\n", library.path);
    show_cache();

    /* The library has yet to read its settings. A cache could hide a compiler that does not work.
     */
    environment_set("WEFT_CACHE", "0");
    cl_device_id device;
    library.api->clGetDeviceIDs(library.platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL);
    show_spirv(&library, device);
    printf("Loader:  %s\n", loader_state(&library));
    bool passes = self_test_passes(library.api, device);
    printf("Kernels: %s\n", passes ? "compile and run" : "FAIL");
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
