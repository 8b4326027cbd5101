/* The table of extensions: those of the API, then those of the language. */
#include "icd/device.h"

#include "driver/compiler/spirv_tools.h"
#include "weft/language.h"

#define API_EXTENSIONS(X)                                                                          \
    X(cl_khr_icd, 2, 0, 0)                                                                         \
    X(cl_intel_device_partition_by_names, 1, 0, 0)                                                 \
    X(cl_intel_global_variable_access, 0, 9, 0)                                                    \
    X(cl_ext_buffer_device_address, 1, 0, 2)                                                       \
    X(cl_intel_unified_shared_memory, 1, 1, 0)                                                     \
    X(cl_ext_cxx_for_opencl, 1, 0, 0)                                                              \
    X(cl_khr_command_buffer, 0, 9, 8)                                                              \
    X(cl_khr_command_buffer_mutable_dispatch, 0, 9, 5)                                             \
    X(cl_khr_create_command_queue, 1, 0, 0)                                                        \
    X(cl_khr_device_uuid, 1, 0, 0)                                                                 \
    X(cl_khr_extended_versioning, 1, 0, 0)                                                         \
    X(cl_khr_image2d_from_buffer, 1, 0, 0)                                                         \
    X(cl_khr_suggested_local_work_size, 1, 0, 0)

/* These extensions need a SPIR-V translator, and the second list needs a recent one. */
#define SPIRV_EXTENSIONS(X)                                                                        \
    X(cl_intel_devicelib_assert, 1, 0, 0)                                                          \
    X(cl_khr_il_program, 1, 0, 0)                                                                  \
    X(cl_khr_spirv_linkonce_odr, 1, 0, 0)                                                          \
    X(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0)
#define RECENT_SPIRV_EXTENSIONS(X)                                                                 \
    X(cl_intel_spirv_subgroups, 1, 0, 0)                                                           \
    X(cl_khr_expect_assume, 1, 0, 0)                                                               \
    X(cl_khr_spirv_queries, 1, 0, 0)

#define COUNT_IN(list) (sizeof(cl_name_version[]){list(NAME_VERSION)} / sizeof(cl_name_version))

static const cl_name_version extensions[] = {API_EXTENSIONS(NAME_VERSION) WEFT_LANGUAGE_EXTENSIONS(
    NAME_VERSION) SPIRV_EXTENSIONS(NAME_VERSION) RECENT_SPIRV_EXTENSIONS(NAME_VERSION)};

static size_t extension_count(void)
{
    return sizeof extensions / sizeof *extensions -
           (spirv_tools()->are_installed ? 0 : COUNT_IN(SPIRV_EXTENSIONS)) -
           (spirv_tools()->are_complete ? 0 : COUNT_IN(RECENT_SPIRV_EXTENSIONS));
}

cl_int extensions_info(struct info info)
{
    return INFO_ARRAY(info, extensions, extension_count());
}

cl_int extension_names_info(struct info info)
{
    return info_joined_names(info, extensions, extension_count(), ' ');
}
