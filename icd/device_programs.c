/* The programs that the device takes. For SPIR-V, that depends on the installed translator. */
#include "icd/device.h"

#include "driver/compiler/spirv_tools.h"
#include "driver/object/limits.h"
#include "driver/program/built_in_kernels.h"
#include "icd/platform.h"
#include "weft/language.h"

#include <spirv/unified1/spirv.h>

static const cl_name_version built_in_kernels[] = {WEFT_BUILT_IN_KERNELS(NAME_VERSION)};

static const cl_name_version languages[] = {
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"}, {CL_MAKE_VERSION(2, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}, {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"},
};
static const cl_name_version features[] = {WEFT_LANGUAGE_FEATURES(NAME_VERSION)};
static const size_t sub_group_sizes[] = {SMALLEST_SUB_GROUP, 8, 16, 32, LARGEST_SUB_GROUP};
static const cl_device_integer_dot_product_acceleration_properties_khr no_acceleration[1];

static const cl_name_version versions[] = {
    {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
    {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"},
};

static const char *const instruction_sets[] = {"OpenCL.std"};

static const char *const extensions[] = {
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_INTEL_bfloat16_conversion",
    "SPV_INTEL_subgroups",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_expect_assume",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

/* Debian 12's header lacks SpvCapabilityBFloat16ConversionINTEL. */
enum { BFLOAT16_CONVERSION = 6115 };

static const cl_uint capabilities[] = {
    SpvCapabilityAddresses,
    SpvCapabilityKernel,
    SpvCapabilityLinkage,
    SpvCapabilityGenericPointer,
    SpvCapabilityInt8,
    SpvCapabilityInt16,
    SpvCapabilityInt64,
    SpvCapabilityInt64Atomics,
    SpvCapabilityFloat16Buffer,
    SpvCapabilityFloat16,
    SpvCapabilityFloat64,
    SpvCapabilityVector16,
    SpvCapabilityImageBasic,
    SpvCapabilityImageReadWrite,
    SpvCapabilityImage1D,
    SpvCapabilityImageBuffer,
    SpvCapabilitySampled1D,
    SpvCapabilitySampledBuffer,
    SpvCapabilityLiteralSampler,
    SpvCapabilityPipes,
    SpvCapabilityDeviceEnqueue,
    SpvCapabilityGroups,
    SpvCapabilitySubgroupDispatch,
    SpvCapabilityGroupNonUniform,
    SpvCapabilityGroupNonUniformVote,
    SpvCapabilityGroupNonUniformArithmetic,
    SpvCapabilityGroupNonUniformBallot,
    SpvCapabilityGroupNonUniformShuffle,
    SpvCapabilityGroupNonUniformShuffleRelative,
    SpvCapabilityGroupNonUniformClustered,
    SpvCapabilityGroupNonUniformRotateKHR,
    SpvCapabilityAtomicFloat16AddEXT,
    SpvCapabilityAtomicFloat32AddEXT,
    SpvCapabilityAtomicFloat64AddEXT,
    SpvCapabilityAtomicFloat16MinMaxEXT,
    SpvCapabilityAtomicFloat32MinMaxEXT,
    SpvCapabilityAtomicFloat64MinMaxEXT,
    SpvCapabilityDotProduct,
    SpvCapabilityDotProductInput4x8Bit,
    SpvCapabilityDotProductInput4x8BitPacked,
    SpvCapabilityBitInstructions,
    SpvCapabilityExpectAssumeKHR,
    SpvCapabilityShaderClockKHR,
    SpvCapabilityGroupUniformArithmeticKHR,
    SpvCapabilitySubgroupShuffleINTEL,
    SpvCapabilitySubgroupBufferBlockIOINTEL,
    SpvCapabilitySubgroupImageBlockIOINTEL,
    BFLOAT16_CONVERSION,
};

/* An older translator stops at 1.3. */
static size_t version_count(void)
{
    return spirv_tools()->are_complete ? 5 : spirv_tools()->are_installed ? 4 : 0;
}

static cl_int version_names_info(struct info info)
{
    char names[] = "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4";
    names[version_count() ? version_count() * sizeof "SPIR-V_1.0" - 1 : 0] = '\0';
    return info_string(info, names);
}

cl_int device_program_info(struct info info)
{
    QUERY_TEXT(CL_DEVICE_OPENCL_C_VERSION,
               has_opencl_3_1() ? "OpenCL C 3.1 Weft" : "OpenCL C 3.0 Weft");
    QUERY(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, cl_version, OPENCL_VERSION);
    QUERY_ARRAY(CL_DEVICE_OPENCL_C_ALL_VERSIONS, languages,
                sizeof languages / sizeof *languages - !has_opencl_3_1());
    QUERY_WITH(CL_DEVICE_OPENCL_C_FEATURES, INFO_LIST(info, features));
    QUERY_WITH(CL_DEVICE_SUB_GROUP_SIZES_INTEL, INFO_LIST(info, sub_group_sizes));
    if (info.name == CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR ||
        info.name == CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR)
        return INFO_LIST(info, no_acceleration);
    QUERY(CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, cl_version, CL_MAKE_VERSION(1, 0, 0));
    size_t count = sizeof built_in_kernels / sizeof *built_in_kernels;
    QUERY_WITH(CL_DEVICE_BUILT_IN_KERNELS, info_joined_names(info, built_in_kernels, count, ';'));
    QUERY_WITH(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, INFO_LIST(info, built_in_kernels));
    QUERY_WITH(CL_DEVICE_IL_VERSION, version_names_info(info));
    QUERY_ARRAY(CL_DEVICE_ILS_WITH_VERSION, versions, version_count());
    if (!spirv_tools()->are_complete)
        return info_unknown(info);
    QUERY_WITH(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR, INFO_LIST(info, instruction_sets));
    QUERY_WITH(CL_DEVICE_SPIRV_EXTENSIONS_KHR, INFO_LIST(info, extensions));
    QUERY_WITH(CL_DEVICE_SPIRV_CAPABILITIES_KHR, INFO_LIST(info, capabilities));
    return info_unknown(info);
}
